"""Reads transposes, norms, inner products, traces, determinants and written-out matrices, as marks."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from pacsym.notation.latex_names import quantity_name
from pacsym.notes.formulas.elaboration import apply, call
from pacsym.notes.formulas.foreign import may_be_foreign
from pacsym.notes.formulas.marks import Mark, mark_of, marked
from pacsym.notes.formulas.scope import NON_NEGATIVE
from pacsym.notes.sources import vocabulary
from pacsym.notes.sources.vocabulary import PLAIN_BRACKETS
from pacsym.notes.syntax.nodes import Node, Nodes, spell, walk, with_next
from pacsym.notes.syntax.separators import at_commas, has, outside_decimals, split
from pacsym.notes.syntax.symbols import base_key
from pacsym.notes.syntax.transposes import is_transposed
from pacsym.terms.term import ONE, Term
from pacsym.terms.types import REAL

if TYPE_CHECKING:
    from pacsym.notes.formulas.expressions import Parser

_NORMS = {
    **{"": Mark.NORM, "1": Mark.NORM_1, "2": Mark.NORM_2, r"\infty": Mark.NORM_MAX},
    **{r"\ell_{1}": Mark.NORM_1, r"\ell_{2}": Mark.NORM_2, r"\mathrm{op}": Mark.NORM_2},
    **dict.fromkeys(("F", r"\mathrm{F}", r"\mathrm{Fro}"), Mark.FROBENIUS),
}
_OF_A_MATRIX = {
    **dict.fromkeys(("tr", "Tr", "trace", "Trace"), Mark.TRACE),
    **{r"\lambda_{\min}": Mark.LAMBDA_MIN, r"\lambda_{\max}": Mark.LAMBDA_MAX},
}
_RATES = (r"\gamma", r"\rho", "e")  # by custom, so that their T is a power
PAIR = "a pair is read as a vector, though it may be an interval or an inner product"
_MAX_ENTRIES = 36


def split_transpose(parser: Parser, node: Node) -> Node | None:
    """The node without the mark of its transpose, if it has one."""
    if node.sup and is_transposed(node):
        return replace(node, sup=None if spell(node.sup[:-1]) in ("", "-") else node.sup[:-1])
    scope = parser.scope
    if (
        not node.sup
        or spell(node.sup) != "T"
        or node.kind in ("number", "symbol")
        or not parser.starts_factor()
    ):
        return None
    is_rate = node.text in _RATES or (node.opens("(") and spell(node.inside[:1]) == "1")
    return None if is_rate or scope.lookup("T") or "T" in scope.usage.integers else node.without_sup()


def transposed(term: Term, node: Node) -> Term:
    if node.opens("(") and mark_of(term) is Mark.ROWS and has(node.inside, (",",)):
        return term

    return marked(Mark.TRANSPOSE, term**-ONE if node.sup and node.sup[0].sign == "-" else term)


def _holds_functions(parser: Parser, nodes: Nodes) -> bool:
    scope = parser.scope
    alone = [
        node for node, after in with_next(nodes) if node.is_name and not (after and after.opens("(", "["))
    ]
    functions = {"f", *scope.known.functions, *scope.usage.functions} - scope.known.arrays
    return may_be_foreign(nodes, scope) or any(base_key(node) in functions for node in alone)


def _uninterpreted(parser: Parser, group: Node, arguments: list[Term]) -> Term | None:
    """Another norm or inner product is an unknown function."""
    scope, scripts = parser.scope, [*(group.sub or ()), *(group.sup or ())]
    if scope.mentions_bound(scripts) or scope.mentions_random(scripts):
        return None
    slots = [
        Node("symbol", f"#{n + 1}" + ", " * (n + 1 < len(arguments)), group.token)
        for n in range(len(arguments))
    ]
    source = spell([replace(group, parts=(slots,))])
    head = scope.variable(
        f"⟦{source}", quantity_name(source), parameters=(REAL,) * len(arguments), fixed=True
    )
    scope.record("quantity", head)
    scope.record("holds", (head, frozenset(scope.keys_behind(scripts))))
    value = marked(Mark.OF_ARRAYS, call(head, group, *arguments))
    return apply("abs", group, value) if group.opens(r"\lVert") else value


def norm(parser: Parser, group: Node) -> Term:
    scope = parser.scope

    def of_an_array() -> Term | None:
        if _holds_functions(parser, group.inside) or group.primes:
            return None
        with scope.may_hold_functions():
            argument = parser.number(group.inside, group)
        mark = _NORMS.get(spell(group.sub or [])) if group.sup is None else None
        is_known = mark and not (mark is Mark.NORM and scope.known.has_other_norms)
        return marked(mark, argument) if mark and is_known else _uninterpreted(parser, group, [argument])

    return parser.attempt(of_an_array) or scope.quantity([group], NON_NEGATIVE)


def inner_product(parser: Parser, group: Node) -> Term:
    scope, parts = parser.scope, at_commas(group.inside)

    def of_arrays() -> Term | None:
        if len(parts) != 2 or _holds_functions(parser, group.inside) or group.primes:
            return None
        with scope.may_hold_functions():
            arguments = [parser.number(part, group) for part in parts]
        is_known = group.is_bare and not scope.known.has_other_products
        return marked(Mark.INNER, *arguments) if is_known else _uninterpreted(parser, group, arguments)

    return parser.attempt(of_arrays) or scope.quantity([group])


def of_a_matrix(parser: Parser, node: Node) -> Term | None:
    """`\\operatorname{tr}(A)`, `\\det A` or `\\lambda_{\\min}(A)`."""
    is_word = node.kind == "word" and node.is_bare
    written = node.text if is_word else spell([node]) if node.sub and node.text == r"\lambda" else ""
    mark = Mark.DET if node.sign == r"\det" and node.is_bare else _OF_A_MATRIX.get(written)
    argument, scope = parser.next, parser.scope
    if not mark or not argument or (node.is_name and scope.lookup(base_key(node))):
        return None
    is_bracketed = argument.opens(*PLAIN_BRACKETS)
    is_last = parser.product_end(parser.position) == parser.position + 1 and node.kind != "letter"
    if not is_bracketed and not (is_last and (argument.is_name or argument.kind == "environment")):
        return None
    inside = argument.inside if is_bracketed else [argument]
    if may_be_foreign(inside, scope) or has(inside, (",", ";")):
        return None
    term = parser.attempt(lambda: marked(mark, parser.number(inside, node)))
    parser.position += term is not None
    return parser.raised(term, argument) if term and is_bracketed else term


def literal(parser: Parser, node: Node) -> Term:
    """A matrix that is written out. With dots, it is a named quantity."""
    rows = [split(row, ("&",))[0] for row in split(node.inside, (r"\\",))[0] if row]

    def by_entries() -> Term | None:
        has_dots = any(part.sign in (r"\dots", r"\vdots", r"\ddots") for part in walk(node.inside))
        if (
            has_dots
            or len({*map(len, rows)}) != 1
            or not all(map(all, rows))
            or sum(map(len, rows)) > _MAX_ENTRIES
        ):
            return None
        entries = [marked(Mark.ROW, *[parser.number(cell, node) for cell in row]) for row in rows]
        whole = marked(Mark.ROWS, *entries)
        return marked(Mark.DET, whole) if node.text == "vmatrix" else whole

    return parser.attempt(by_entries) or parser.scope.quantity([node])


def as_column(parser: Parser, group: Node) -> Term | None:
    """`(a, b, c)` is a column, and so is its transpose, which is written to fit a column into a line."""
    entries = at_commas(group.inside)
    has_others = has(group.inside, (";", ":", r"\mid", r"\dots", *vocabulary.RELATIONS))
    if not group.opens("(") or has_others or not all(entries) or len(entries) > _MAX_ENTRIES:
        return None
    if len(outside_decimals(group.inside)) + 1 < len(entries) or may_be_foreign(group.inside, parser.scope):
        return None
    parser.scope.note(PAIR if len(entries) == 2 else f"{spell([group])} is read as a vector")
    return marked(Mark.ROWS, *[marked(Mark.ROW, parser.number(entry, group)) for entry in entries])


def is_literal(node: Node) -> bool:
    return node.kind == "environment" and node.text.rstrip("*") in vocabulary.MATRICES
