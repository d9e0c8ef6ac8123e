"""Reads a value that is given by cases."""

from __future__ import annotations

from functools import reduce
from typing import TYPE_CHECKING

from pacsym.notes.formulas import propositions
from pacsym.notes.formulas.elaboration import apply
from pacsym.notes.phrases import display_words
from pacsym.notes.sources import vocabulary
from pacsym.notes.syntax.nodes import Node, Nodes
from pacsym.notes.syntax.separators import split
from pacsym.terms.logic import all_of
from pacsym.terms.term import Term, num, subterms
from pacsym.theories.exponentials import E

if TYPE_CHECKING:
    from pacsym.notes.formulas.expressions import Parser

_MAX_CASES = 6
_OPPOSITES = ({"<", ">="}, {">", "<="}, {"=", "!="})
_ALWAYS_DEFINED = (
    *("num", "var", "call", "e", "pi", "+", "-", "*", "neg", "abs", "min", "max", "exp", "floor", "ceil"),
    *("<", "<=", "=", "!=", ">", ">=", "and", "or", "not"),
)


def read(parser: Parser, node: Node) -> Term:
    """A sum of indicators needs every value to exist in every case. Otherwise it is a named quantity."""
    return parser.attempt(lambda: _by_indicators(parser, node)) or parser.scope.quantity([node])


def _by_indicators(parser: Parser, node: Node) -> Term | None:
    rows = [[_trimmed(cell) for cell in split(row, ("&",))[0]] for row in split(node.inside, (r"\\",))[0]]
    rows = [[cell for cell in row if cell] for row in rows if any(row)]
    if not 1 < len(rows) <= _MAX_CASES or any(len(row) != 2 for row in rows):
        return None
    values = [parser.number(value, node) for value, _ in rows]
    last = rows[-1][1]
    has_default = len(last) == 1 and last[0].text.lower().strip(" .,") in display_words.listed("otherwise")
    tested = rows[: len(rows) - has_default]
    tests = [propositions.read_formula(parser, _without_if(row[1]), node) for row in tested]
    if not all(map(_is_always_defined, subterms(*values, *tests))):
        return None
    if not has_default:
        one, other = tests[-2:]
        if one.args == other.args and {one.op, other.op} in _OPPOSITES:
            tests.pop()
        else:  # the cases may leave a gap, where nothing is known
            values.append(parser.scope.quantity([node]))
    missed = [apply("not", node, test) for test in tests]
    cases = [all_of([*missed[:at], *tests[at : at + 1]]) for at in range(len(values))]
    pairs = zip(cases, values, strict=True)
    terms = [apply("indicator", node, case) * value for case, value in pairs if value is not num(0)]
    return reduce(Term.__add__, terms) if terms else num(0)


def _trimmed(cell: list[Node]) -> list[Node]:
    kept = [at for at, node in enumerate(cell) if node.sign not in vocabulary.PUNCTUATION]
    return cell[kept[0] : kept[-1] + 1] if kept else []


def _without_if(nodes: Nodes) -> Nodes:
    has_if = nodes[0].kind == "text" and display_words.is_one("condition", nodes[0].text)
    return nodes[1:] if has_if else nodes


def _is_always_defined(term: Term) -> bool:
    if term.op == "/":
        return term.args[1].op == "num" and term.args[1].value != 0
    if term.op == "^":
        return term.args[0] is E or (term.args[1].op == "num" and term.args[1].is_integer)
    return term.op in _ALWAYS_DEFINED
