"""Lays terms out as boxes, and so as LaTeX for amsmath and amssymb. That of scalars reads back unchanged."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction

from pacsym.notation.boxes import Box, command, fenced, function, joined, row, script
from pacsym.notation.latex_matrices import MatrixLayout
from pacsym.notation.latex_names import name_box, name_to_latex, quantity_source, verbatim_box
from pacsym.notation.latex_objects import BIG_OPERATORS, ObjectLayout, is_free_of_scripts
from pacsym.notation.spellings import ANGULAR_OPERATORS, SPELLINGS, spelt_as
from pacsym.notation.tightness import (
    AND,
    ATOM,
    FACTOR,
    IMPLIES,
    NOT,
    OR,
    PRODUCT,
    QUANTIFIED,
    RELATION,
    SIGNED,
    SUM,
    Piece,
)
from pacsym.terms.logic import is_chain, quantifier_of, sides_of
from pacsym.terms.shapes import is_matrix
from pacsym.terms.term import BINDERS, INFINITY, RELATIONS, Term, fraction_text, subterms
from pacsym.terms.types import INT

RELATION_SIGNS = {"<": "<", "<=": r"\le", "=": "=", "!=": r"\ne", ">": ">", ">=": r"\ge", "same": "="}


_FENCES = {"abs": (r"\lvert", r"\rvert"), "floor": (r"\lfloor", r"\rfloor"), "ceil": (r"\lceil", r"\rceil")}
_SERIES = {"sum": r"\sum", "prod": r"\prod", "series": r"\sum"}
_EXTREMES = {
    "maximum": function("max"),
    "minimum": function("min"),
    "argmin": function("argmin", r"\operatorname*{argmin}"),
}
_OPEN_ENDED = frozenset({*_SERIES, *_EXTREMES, *BIG_OPERATORS, "limit"})


def lay_out(term: Term, among: Iterable[Term] = (), log: str = "log", decimal_mark: str = ".") -> Box:
    """Its variables are spelt apart from each other and from those of `among`."""
    return _Layout([term, *among], log, decimal_mark).box(term)


def to_latex(term: Term, among: Iterable[Term] = ()) -> str:
    """The term in math mode."""
    return lay_out(term, among).latex


def _ends_open(term: Term) -> bool:
    """Whether a factor written after the term would fall inside one of its operators."""
    while spelt_as(term) in ("*", "neg"):
        term = term.args[-1]
    return spelt_as(term) in _OPEN_ENDED


class _Layout:
    def __init__(self, terms: Sequence[Term], log: str, decimal_mark: str) -> None:
        parts = list(subterms(*terms))
        parts += subterms(*[shown for part in parts if part.op == "defined" for shown in part.args[1:]])
        parts += [T for part in parts if part.op == "var" for T in part.type.free]
        names = {part.name for part in parts if part.name} | {p.op for p in parts if p.op in ("e", "pi")}
        self.spellings = Counter(map(name_to_latex, names))
        self.free_names = {variable.name for term in terms for variable in term.free}
        self.log, self.decimal_mark = log, decimal_mark if decimal_mark == "." else f"{{{decimal_mark}}}"
        self.objects, self.matrices = ObjectLayout(self), MatrixLayout(self)

    def name(self, name: str) -> Box:
        shared = self.spellings[name_to_latex(name)] > 1 and quantity_source(name) is None
        return verbatim_box(name) if shared else name_box(name)

    def box(self, term: Term, level: int = QUANTIFIED) -> Box:
        piece = self.matrices.piece(term) or self.objects.piece(term) or self.formula(term)
        box, own = piece or self.arithmetic(term) or self.binder(term) or self.applied(term)
        return box if own >= level else fenced(box)

    def listed(self, terms: Iterable[Term]) -> Box:
        return fenced(joined(", ", map(self.box, terms)))

    def link(self, relation: Term) -> Box:
        return row(f" {RELATION_SIGNS[relation.op]} ", self.box(relation.args[1], SUM))

    def formula(self, term: Term) -> Piece | None:
        if quantified := quantifier_of(term):
            return self.quantified(*quantified), QUANTIFIED
        match term.op, term.args:
            case op, (left, _) if op in RELATIONS:
                return row(self.box(left, SUM), self.link(term)), RELATION
            case "and" | "or", ():
                return row(r"\top" if term.op == "and" else r"\bot"), ATOM
            case "and", (first, *others) if is_chain(term.args):
                return row(self.box(first), *map(self.link, others)), RELATION
            case "and", _ if sides := sides_of(term):
                return joined(r" \iff ", (self.box(side, OR) for side in sides)), IMPLIES
            case "and", parts:
                return joined(r" \wedge ", (self.box(part, NOT) for part in parts)), AND
            case "or", parts:
                return joined(r" \vee ", (self.box(part, AND) for part in parts)), OR
            case "implies", (premise, consequence):
                return row(self.box(premise, OR), r" \implies ", self.box(consequence, OR)), IMPLIES
            case "not", (inner,):
                return row(r"\neg ", self.box(inner, ATOM)), NOT
        return None

    def quantified(self, keyword: str, variable: Term, limits: tuple[Term, ...], body: Term) -> Box:
        if len(limits) == 2:
            among = self.objects.integers(*limits)
        else:
            among = self.box(limits[0], SUM) if limits else self.objects.members(variable.type)
        return row(f"\\{keyword} ", self.box(variable), r" \in ", among, " : ", self.box(body))

    def arithmetic(self, term: Term) -> Piece | None:
        op = spelt_as(term)
        match op, term.args:
            case "num", _:
                return self.number(term.value)
            case "e" | "pi" | "oo", _:
                return row({"e": "e", "pi": r"\pi", "oo": r"\infty"}[term.op]), ATOM
            case "+" | "-", (left, right):
                return row(self.box(left, SUM), f" {op} ", self.box(right, PRODUCT)), SUM
            case "neg", (inner,):
                return row("-", self.box(inner, FACTOR)), SIGNED
            case "*", (left, right):
                return self.product(left, right)
            case "/" | "sqrt", parts:
                return command("frac" if op == "/" else "sqrt", *map(self.box, parts)), FACTOR
            case "^", (base, exponent):
                return script(self.base(base), above=self.box(exponent)), FACTOR
            case "factorial", (inner,):
                return row(self.base(inner), "!"), FACTOR
            case "binomial", parts:
                return command("binom", *map(self.box, parts)), ATOM
            case _, (inner,) if op in _FENCES:
                return fenced(self.box(inner), *_FENCES[op]), ATOM
        return None

    def number(self, value: Fraction) -> Piece:
        if value < 0:
            return row("-", self.number(-value)[0]), SIGNED
        if value.denominator == 1:
            return Box("number", fraction_text(value)), ATOM
        for places in range(1, min(value.denominator.bit_length(), 40) + 1):
            if 10**places % value.denominator == 0:
                digits = fraction_text(value * 10**places).zfill(places + 1)
                return Box("number", digits[:-places] + self.decimal_mark + digits[-places:]), ATOM
        return command("frac", *(Box("number", fraction_text(n)) for n in value.as_integer_ratio())), FACTOR

    def base(self, term: Term) -> Box:
        """TeX takes no second superscript, and a prime before a subscript counts as one."""
        box = self.box(term, ATOM)
        is_primed = box.kind == "script" and box.parts[0].latex.endswith("'")
        return fenced(box) if is_primed or re.search(r"\^\{[^{}]*\}$", box.latex) else box

    def product(self, left: Term, right: Term) -> Piece:
        before = fenced(self.box(left)) if _ends_open(left) else self.box(left, SIGNED)
        boxes = before, self.box(right, FACTOR)
        first, second = (box.latex for box in boxes)
        if second.startswith(("(", r"\left(")):
            # After a letter, a bracket could be read as its argument.
            touching = first[-1].isdigit() or is_matrix(left)
        else:
            touching = not second[0].isdigit() and not (first[-1].isdigit() and second.startswith(r"\frac"))
        # Some write the sine of a product as sin(n + 1) x.
        touching &= (left.args[-1] if spelt_as(left) in ("*", "neg") else left).op not in ANGULAR_OPERATORS
        return joined(" " if touching else r" \cdot ", boxes), SIGNED if first[0] == "-" else PRODUCT

    def binder(self, term: Term) -> Piece | None:
        op = spelt_as(term)
        if op not in _OPEN_ENDED and op not in ("integral", "tail_integral", "iterate"):
            return None
        bound, body, *limits = term.args
        variable = self.box(bound)
        ends = [] if op in BIG_OPERATORS else limits
        low, high = map(self.box, [*ends, INFINITY, INFINITY][:2])
        if op == "iterate":
            if body.op in ("call", "defined") and body.args[1:] == (bound,):
                iterated = self.name(body.name or body.args[0].name)
            else:
                iterated = fenced(row(variable, r" \mapsto ", self.box(body)))
            return row(script(iterated, above=row("(", low, ")")), fenced(high)), FACTOR
        # One product after another would seem to stand beside it, and not inside.
        seems_beside = op in _OPEN_ENDED - {"sum", "series", "sum_over"} and any(
            spelt_as(part) == "*" and _ends_open(part) for part in subterms(body)
        )
        inside = row(" ", self.box(body, ATOM if seems_beside else PRODUCT))
        if op not in _OPEN_ENDED:
            head = script(row(r"\int"), low, high)
            return row(head, inside, r" \,", command("mathrm", "d"), variable), FACTOR
        if op in _SERIES:
            head = script(row(_SERIES[op]), row(variable, " = ", low), high)
        elif op in BIG_OPERATORS:
            head = self.objects.big_operator(op, bound, *limits)
        elif op in _EXTREMES:
            head = script(_EXTREMES[op], row(variable, " = ", low, ", ", r"\dots", ", ", high))
        else:
            head = script(function("lim"), row(variable, r" \to ", r"\infty"))
        # A later term that holds a variable of the same name would seem to be part of the body.
        return (fenced(row(head, inside)) if bound.name in self.free_names else row(head, inside)), FACTOR

    def applied(self, term: Term) -> Piece:
        op = spelt_as(term)
        match op, term.args:
            case "var" | "defined", _:
                return self.named(term.name, term.args[1:])
            case "call", (called, *arguments):
                name = self.name(called.name)
                if set(called.parameters) == {INT} and is_free_of_scripts(name):
                    return script(name, joined(", ", map(self.box, arguments))), ATOM
                return self.named(called.name, arguments)
            case "log", arguments:
                return row(function(self.log), self.listed(arguments)), FACTOR
            case "log2" | "logb", (inner, *base):
                below = self.box(base[0]) if base else row("2")
                return row(script(function("log"), below), self.listed([inner])), FACTOR
            case "Pr" | "given", events:
                return row(function("Pr"), fenced(joined(r" \mid ", map(self.box, events)))), ATOM
            case "E", (inner,):
                return row(command("mathbb", "E"), fenced(self.box(inner), "[", "]")), FACTOR
            case "indicator", (event,):
                return row(command("mathbf", "1"), fenced(self.box(event), "[", "]")), ATOM
            case _, arguments if op in SPELLINGS and SPELLINGS[op].latex:
                return row(function(op, SPELLINGS[op].latex), self.listed(arguments)), FACTOR
        # In the order of the language: a binder's body, then its variable.
        ordered = (*term.inside, *term.bound, *term.outside) if term.op in BINDERS else term.args
        operator = op.replace("_", r"\_")
        return row(function(op, rf"\operatorname{{{operator}}}"), self.listed(ordered)), ATOM

    def named(self, name: str, arguments: Sequence[Term]) -> Piece:
        source = quantity_source(name)
        if source is None:
            return row(self.name(name), self.listed(arguments)) if arguments else self.name(name), ATOM
        if "#" in source:
            shown = {f"#{n}": self.box(argument, ATOM).latex for n, argument in enumerate(arguments, 1)}
            source = re.sub(r"#[0-9]+", lambda mark: "{" + shown.get(mark[0], r"\bullet") + "}", source)
        elif arguments:
            source += self.listed(arguments).latex
        return Box("source", source), ATOM if _is_closed(source) else SUM


def _is_closed(source: str) -> bool:
    """Whether a quantity's LaTeX is one symbol, one bracket or one call, and so needs no bracket."""
    count = 1
    while count:
        source, count = re.subn(r"\\\{[^{}()\[\]]*\\\}|\([^{}()\[\]]*\)|\[[^{}()\[\]]*\]", "◊", source)
        source, braces = re.subn(r"(?<!\\)\{[^{}]*(?<!\\)\}", "□", source)
        count += braces
    source = re.sub(r"\\l([vV])ert[^|]*?\\r\1ert", "◊", source)
    return bool(re.fullmatch(r"(?!\\(sum|prod|int))(\\?[a-zA-Z]+|◊)□*'*(_□)?(\^□)? ?◊?", source))
