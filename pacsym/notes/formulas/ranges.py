"""Reads what runs over a set: `\\sum_{x \\in S}`, `\\min_{\\|w\\| \\le 1}` and `\\arg\\min_x`."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from pacsym.notation.latex_names import quantity_name
from pacsym.notes.formulas.dependence import as_functions, keys_of, tied_to
from pacsym.notes.formulas.elaboration import apply, call
from pacsym.notes.formulas.marks import as_map
from pacsym.notes.formulas.scope import SymbolScope
from pacsym.notes.sources import vocabulary
from pacsym.notes.syntax.layout import laid_out
from pacsym.notes.syntax.nodes import Node, Nodes, adjacent, is_lone_name, names_in, spell, unbracketed, walk
from pacsym.notes.syntax.separators import at_commas, has, sides_of, split
from pacsym.notes.syntax.symbols import identify, is_number_set, keys_in, stem_of
from pacsym.terms.logic import all_of, forall, implies
from pacsym.terms.substitution import fresh, substitute
from pacsym.terms.term import TRUE, Term, app, subterms, var
from pacsym.terms.types import INT, REAL, Type, function_type
from pacsym.theories.sets import set_type

if TYPE_CHECKING:
    from pacsym.notes.formulas.expressions import Parser

_OPERATORS = {
    **{r"\sum": "sum_over", r"\prod": "prod_over"},
    **{r"\sup": "sup", r"\max": "sup", r"\inf": "inf", r"\min": "inf"},
}
OPTIMISERS = (r"\argmin", r"\argmax")


@dataclass(frozen=True)
class Ranging:
    variable: Term
    body: Term
    members: Term

    def holds(self, point: Term) -> Term:
        if self.members.op != "set":
            return app("in", point, self.members)
        return substitute(self.members.inside[0], {self.members.bound[0]: point})

    def at(self, point: Term) -> Term:
        return substitute(self.body, {self.variable: point})

    def for_each(self, point: Term, formula: Term) -> Term:
        return forall(point, implies(self.holds(point), formula))


def counts(letter: Node) -> bool:
    return letter.text in vocabulary.COUNTING_LETTERS - {"t"}


def named_set(scope: SymbolScope, nodes: Nodes, sort: Type | None = None) -> Term:
    """With no sort, that of the letters that run over it in this display."""
    written = spell(nodes)
    if sort is INT:
        scope.record("indices", written)
    return scope.named_object(nodes, set_type(sort or (INT if written in scope.usage.index_sets else REAL)))


def read(parser: Parser, operator: Node, body: Nodes) -> Term | None:
    if not (found := ranging(parser, operator, body)):
        return None
    if operator.text in OPTIMISERS:
        sort = function_type((as_map(found.variable, found.body).type.value, found.members.type.value), REAL)
        head = var(quantity_name(spell([operator.without_scripts()])), sort)
        parser.scope.record("quantity", head)
        return call(head, operator, as_map(found.variable, found.body), found.members)
    if operator.text in (r"\sum", r"\prod"):
        parser.scope.note(f"{spell([operator])} is read as running over a finite set")
    return apply(_OPERATORS[operator.text], operator, found.variable, found.body, found.members)


def ranging(parser: Parser, operator: Node, body: Nodes) -> Ranging | None:
    scope, sub = parser.scope, operator.sub or []
    letters = _running(sub)
    if not letters or operator.sup is not None or operator.primes or has(sub, (r"\substack",)):
        return None
    keys = {identify(letter)[0] for letter in letters}
    # Where the letter is not written, the terms need not be equal.
    if keys.isdisjoint(scope.keys_behind(body)) or (scope.means and scope.mentions_random(sub)):
        return None
    if has(sub, (r"\in",)) and any(_may_not_commute(scope, letter, sub, body) for letter in letters):
        return None
    sort = INT if len(letters) == 1 and counts(letters[0]) else REAL
    members = _members(parser, operator, letters, body, sort)
    with _binding(scope, letters, sort, is_number=members.op == "set") as variable:
        term = parser.number(body, operator)
    depends, outer = tied_to(scope, keys), {value for _, value in scope.bound} | {variable}
    hidden = [
        v for v, held in keys_of(scope, term).items() if v not in outer and any(map(depends, held - keys))
    ]
    hidden = [v for v in hidden if not (v.is_random or v.parameters or v.is_integer)]
    return Ranging(variable, as_functions(scope, term, hidden, variable, spell(sub), {}), members)


def _may_not_commute(scope: SymbolScope, letter: Node, sub: Nodes, body: Nodes) -> bool:
    """The members of a named set may form a group, so that `f(gh)` is not `f(hg)`."""
    if counts(letter) or scope.known.has_arrays or not sub[-1].is_name or is_number_set(sub[-1]):
        return False
    for nodes in (body, *(part for node in walk(body) for part in (*node.parts, node.sub or []))):
        padded = [None, *(node for node in nodes if node.sign not in vocabulary.TIMES), None, None]
        for before, node, after, then in zip(padded, padded[1:], padded[2:], padded[3:], strict=False):
            if node and node.kind == "letter" and node.text == letter.text and not _is_bracket(after):
                is_factor = after and after.is_name and not _is_bracket(then)
                if is_factor or (before and before.is_name and not before.is_operator):
                    return True
    return False


def _is_bracket(node: Node | None) -> bool:
    return node is not None and node.opens("(", "[")


def _running(sub: Nodes) -> list[Node]:
    """The letters that a subscript binds."""
    sides, signs = sides_of(split(sub, (":", r"\mid"))[0][0])
    subject = sides[len(sides) == 3 and not has(sub, (",",))]
    if len(subject) == 1 and subject[0].opens(r"\lVert", r"\lvert"):
        subject = subject[0].inside
    pieces = at_commas(unbracketed(subject))
    has_others = bool(signs) and has(sub[len(sides[0]) :], (",",))
    return [piece[0] for piece in pieces] if all(map(is_lone_name, pieces)) and not has_others else []


def _members(parser: Parser, operator: Node, letters: list[Node], body: Nodes, sort: Type) -> Term:
    scope, sub, letter = parser.scope, operator.sub or [], letters[0]
    key, (sides, signs) = identify(letter)[0], sides_of(sub)
    where = sides[1] if [sign.text for sign in signs] == [r"\in"] and not has(sub, (":", r"\mid")) else []
    called = [
        stem_of(node) + "("
        for node, after in adjacent(body)
        if node.is_name and after and spell([after]) == f"({key})"
    ]
    said = [scope.known.members[each] for each in (key, *called) if each in scope.known.members]
    where = laid_out(said[0], letter.token.place) if len(sub) == 1 and said else where
    is_applied = any(
        after and after.opens("(") and node.text == letter.text for node, after in adjacent(body)
    )
    is_free = (
        len(letters) == 1 and sort is REAL and operator.text not in (r"\sum", r"\prod") and not is_applied
    )
    is_space = len(where) == 1 and is_number_set(where[0]) and where[0].text == "R" and where[0].sub is None
    is_whole = is_space and spell(where[0].sup or []) not in ("+", "*", "+*")
    if is_free and (is_whole or (len(sub) == 1 and not where and key not in scope.known.restricted)):
        if not where:
            scope.note(f"{spell([operator])} is read as running over all values of {key}")
            scope.record("everywhere", key)
        elif where[0].sup:
            scope.record("array", (key, "matrix" if has(where[0].sup, (r"\times",)) else "vector"))
        with scope.binding(letter, sort) as variable:
            scope.record("key", (variable, key))
            return app("set", variable, TRUE)
    is_named = len(where) == 1 and where[0].is_name and not is_number_set(where[0])
    is_listed = len(letters) == 1 and len(where) == 1 and where[0].opens(r"\{")
    if signs and not is_named and (is_listed or (is_free and key not in scope.known.members)):
        with scope.binding(letter, sort) as variable:
            condition = parser.attempt(lambda: parser.condition(split(sub, (":", r"\mid"))[0][-1], operator))
        if condition and not has(sub, (":", r"\mid")):
            return app("set", variable, condition)
    return named_set(scope, where if where and len(letters) == 1 else sub, sort)


@contextmanager
def _binding(scope: SymbolScope, letters: list[Node], sort: Type, is_number: bool) -> Iterator[Term]:
    """Several letters are unknown functions of one member."""
    if len(letters) == 1:
        with scope.binding(letters[0], sort, is_number) as variable:
            yield variable
        return
    with scope.binding(replace(letters[0], sub=names_in(letters[1:]), sup=None), sort) as member:
        depth = len(scope.bound)
        for letter in letters:
            key = identify(letter)[0]
            head = var(quantity_name(f"{key}[#1]"), function_type((sort,), INT if counts(letter) else REAL))
            scope.record("quantity", head)
            scope.record("key", (head, key))
            scope.bound.append((key, app("call", head, member)))
        try:
            yield member
        finally:
            del scope.bound[depth:]


def is_optimiser(nodes: Nodes) -> bool:
    """Whether it is one argmin or argmax, with nothing added to it."""
    if not has(nodes[:1], OPTIMISERS) or len(nodes) < 2:
        return False
    letters = {identify(letter)[0] for letter in _running(nodes[0].sub or [])}
    return len(letters) == 1 and letters <= keys_in(split(nodes[1:], vocabulary.SIGNS)[0][-1])


def _objective(parser: Parser, nodes: Nodes) -> Ranging | None:
    """What is made least."""
    found = ranging(parser, nodes[0], nodes[1:])
    return found and (replace(found, body=-found.body) if nodes[0].text == r"\argmax" else found)


def optimality(parser: Parser, point: Term, nodes: Nodes, is_unique: bool) -> Term | None:
    if not (found := _objective(parser, nodes)) or not found.variable.type.accepts(point.type):
        return None
    if any(part.op in ("E", "Pr") for part in subterms(found.body)) and point.is_random:
        return None
    x = fresh(found.variable, point, found.members)
    order = app("<" if is_unique else "<=", found.at(point), found.at(x))
    order = implies(app("!=", x, point), order) if is_unique else order
    return all_of([found.holds(point), found.for_each(x, order)])


def same_optimisers(parser: Parser, left: Nodes, right: Nodes) -> Term | None:
    """They are the same if both objectives put any two points in the same order."""
    one, other = _objective(parser, left), _objective(parser, right)
    if not one or not other or one.members is not other.members or one.variable is not other.variable:
        return None
    x = one.variable
    y = fresh(x, x, one.body, other.body, one.members)
    orders = [app("<=", each.body, each.at(y)) for each in (one, other)]
    return one.for_each(x, one.for_each(y, app("and", implies(*orders), implies(*orders[::-1]))))
