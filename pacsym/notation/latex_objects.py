"""Lays out types, sets, maps and distributions as a lecture writes them. Notes do not read these back."""

from __future__ import annotations

import re
from typing import Protocol

from pacsym.notation.boxes import Box, cases, command, fenced, function, joined, named, row, script
from pacsym.notation.spellings import spelt_as
from pacsym.notation.tightness import ATOM, FACTOR, PRODUCT, QUANTIFIED, RELATION, SUM, Piece
from pacsym.terms.logic import collection_of
from pacsym.terms.term import FALSE, INFINITY, ONE, TRUE, Term, denoted
from pacsym.terms.types import INT, REAL, Type

BIG_OPERATORS = {
    **{"sum_over": row(r"\sum"), "prod_over": row(r"\prod"), "sup": function("sup"), "inf": function("inf")},
    **{"union_over": row(r"\bigcup"), "inter_over": row(r"\bigcap")},
}
_RELATIONS = {"in": r" \in ", "same": " = ", "subset": r" \subseteq ", "independent_pair": r" \perp "}
_DENIALS = {"in": r" \notin ", "same": r" \ne "}
_JOINS = {"union": r" \cup ", "inter": r" \cap ", "minus": r" \setminus "}


_MEAN, _POWER_SET = command("mathbb", "E"), command("mathcal", "P")
_HEADS = {
    **{"subsets": _POWER_SET, "normal": command("mathcal", "N"), "entropy": command("mathbb", "H")},
    **{"bernoulli": named("Ber"), "uniform": named("Unif"), "support": named("supp")},
}


class Layout(Protocol):
    def name(self, name: str) -> Box: ...

    def box(self, term: Term, level: int = QUANTIFIED) -> Box: ...

    def base(self, term: Term) -> Box: ...


def is_free_of_scripts(name: Box) -> bool:
    """Whether an index may be written under it."""
    return not re.search(r"[_^#]", name.latex)


def _braced(*parts: Box | str) -> Box:
    return fenced(row(*parts), r"\{", r"\}")


def _as_filter(x: Term, condition: Term) -> Term | None:
    """The members of a set that meet a condition, from what that unfolds to."""
    guarded = collection_of(Term("forall", (x, *condition.args))) if condition.op == "not" else None
    return Term("filter", (x, *guarded[1].args, guarded[0])) if guarded and guarded[1].op == "not" else None


class ObjectLayout:
    def __init__(self, layout: Layout) -> None:
        self.name, self.box = layout.name, layout.box

    def piece(self, term: Term) -> Piece | None:
        return self._formula(term) or self._set(term) or self._map(term) or self._law(term)

    def members(self, type: Type) -> Box:
        """A type, as the set of its values."""
        if type in (INT, REAL):
            return command("mathbb", "Z" if type is INT else "R")
        if type.name == "member":
            return self.name(type.sizes[0].name)
        if type.name == "matrix":
            sizes = type.sizes[:1] if type.sizes[1] is ONE else type.sizes
            return script(self.members(REAL), above=joined(r" \times ", [self.box(n, FACTOR) for n in sizes]))
        inside = fenced(joined(r" \to ", map(self.members, type.parts)))
        return {"set": row(_POWER_SET, inside), "distribution": row(r"\Delta", inside)}.get(type.name, inside)

    def integers(self, low: Term, high: Term) -> Box:
        ends = [self.box(low), row(r"\dots"), *([] if high is INFINITY else [self.box(high)])]
        return row(r"\{", joined(", ", ends), r"\}")

    def big_operator(self, op: str, variable: Term, collection: Term) -> Box:
        """Its sign, with what the variable runs over."""
        if collection.op == "range" and op not in ("sup", "inf"):
            low, high = map(self.box, collection.args)
            return script(BIG_OPERATORS[op], row(self.box(variable), " = ", low), high)
        return script(BIG_OPERATORS[op], self._ranging(variable, collection))

    def _ranging(self, variable: Term, domain: Term | None = None, sign: str = r" \in ") -> Box:
        return row(self.box(variable), sign, self.box(domain, SUM) if domain else self.members(variable.type))

    def _between(self, sign: str, sides: tuple[Term, ...]) -> Box:
        return joined(sign, [self.box(side, SUM) for side in sides])

    def _formula(self, term: Term) -> Piece | None:
        match spelt_as(term), term.args:
            case op, sides if op in _RELATIONS:
                return self._between(_RELATIONS[op], sides), RELATION
            case "not", (denied,) if denied.op in _DENIALS:
                return self._between(_DENIALS[denied.op], denied.args), RELATION
            case "nonempty", (collection,):
                return row(self.box(collection, SUM), r" \ne ", r"\emptyset"), RELATION
            case "finite", _:
                return row(self.box(Term("card", term.args)), " < ", r"\infty"), RELATION
            case "has_sup" | "has_inf", _:
                extreme = Term(term.op.removeprefix("has_"), term.args)
                return row(self.box(extreme), r" \in ", self.members(REAL)), RELATION
            case "has_mean_over", (z, body, law):
                size = Term("mean_over", (z, Term("abs", (body,)), law))
                return row(self.box(size), " < ", r"\infty"), RELATION
            case "lipschitz", (x, body, rate):
                constant = row(named("Lip"), fenced(self._function(x, body)[0]))
                return row(constant, r" \le ", self.box(rate, SUM)), RELATION
        return None

    def _set(self, term: Term) -> Piece | None:
        match term.op, term.args:
            case "type", _:
                return self.members(denoted(term)), ATOM
            case "all", (type,):
                return self.members(denoted(type)), ATOM
            case "empty", _:
                return row(r"\emptyset"), ATOM
            case "singleton" | "insert", _:
                return self._listed(term)
            case "range", (low, high):
                return self.integers(low, high), ATOM
            case "card", (collection,):
                return fenced(self.box(collection), r"\lvert", r"\rvert"), ATOM
            case "set", (x, condition) if condition in (TRUE, FALSE):
                return self.members(x.type) if condition is TRUE else row(r"\emptyset"), ATOM
            case "set", (x, condition) if written := _as_filter(x, condition):
                return self._set(written)
            case "set" | "filter", (x, condition, *within):
                return _braced(
                    self._ranging(x, within[0] if within else None), " : ", self.box(condition)
                ), ATOM
            case "image", (x, body, collection, _):
                return _braced(self.box(body), " : ", self._ranging(x, collection)), ATOM
            case op, (left, right) if op in _JOINS:
                first = self.box(left) if left.op == op != "minus" else self._joined(left)
                return row(first, _JOINS[op], self._joined(right)), SUM
        return None

    def _joined(self, collection: Term) -> Box:
        """A big union would seem to take in what follows it."""
        return self.box(collection, ATOM if collection.op in BIG_OPERATORS else PRODUCT)

    def _listed(self, collection: Term) -> Piece:
        members = []
        while collection.op == "insert":
            members.append(collection.args[0])
            collection = collection.args[1]
        members += collection.args[:1] if collection.op == "singleton" else ()
        listed = _braced(joined(", ", map(self.box, members)))
        if collection.op in ("singleton", "empty"):
            return listed, ATOM
        return row(listed, _JOINS["union"], self._joined(collection)), SUM

    def _map(self, term: Term) -> Piece | None:
        match term.op, term.args:
            case "if", parts:
                return cases(*map(self.box, parts)), SUM
            case "map", (x, body, _):
                return self._function(x, body)
            case "apply", (applied, argument):
                head = self.box(applied, ATOM)
                if applied.op == "var" and applied.type.value.parts[0] is INT and is_free_of_scripts(head):
                    return script(head, self.box(argument)), ATOM
                return row(head, fenced(self.box(argument))), ATOM
            case "update", (updated, argument, value):
                change = row(self.box(argument), r" \mapsto ", self.box(value))
                return row(self.box(updated, ATOM), fenced(change, "[", "]")), ATOM
        return None

    def _function(self, x: Term, body: Term) -> Piece:
        if body.op in ("call", "apply") and body.args[1:] == (x,) and x not in body.args[0].free:
            applied = body.args[0]
            if applied.type.value.parts[0] is x.type:  # Otherwise this is only its restriction.
                return self.box(applied, ATOM), ATOM
        return row(self._ranging(x), r" \mapsto ", self.box(body)), QUANTIFIED

    def _law(self, term: Term) -> Piece | None:
        match spelt_as(term), term.args:
            case "mean_over", (z, body, law):
                return row(self._drawing(_MEAN, z, law), fenced(self.box(body), "[", "]")), FACTOR
            case "chance" | "chance_given" | "variance_over", (z, *bodies, law):
                head = self._drawing(named("Var") if term.op == "variance_over" else function("Pr"), z, law)
                return row(head, fenced(joined(r" \mid ", map(self.box, bodies)))), FACTOR
            case "mean_given" | "mean_given_event", parts:
                return row(_MEAN, fenced(joined(r" \mid ", map(self.box, parts)), "[", "]")), FACTOR
            case "iid", (law, size):
                base = self.box(law, ATOM)
                return script(fenced(base) if "^" in base.latex else base, above=self.box(size)), FACTOR
            case "rademacher", _:
                return named("Rad"), ATOM
            case "mass", (law, point):
                return row(self.box(law, FACTOR), fenced(_braced(self.box(point)))), FACTOR
            case "KL", laws:
                return row(named("KL"), fenced(self._between(r" \parallel ", laws))), ATOM
            case op, arguments if op in _HEADS:
                return row(_HEADS[op], fenced(joined(", ", map(self.box, arguments)))), ATOM
        return None

    def _drawing(self, head: Box, z: Term, law: Term) -> Box:
        return script(head, self._ranging(z, law, r" \sim "))
