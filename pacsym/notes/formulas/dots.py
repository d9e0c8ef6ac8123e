"""Rewrites `a_1 + \\dots + a_n` and its kin with a big operator. Dots with no certain meaning are left."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from pacsym.notes.formulas import foreign
from pacsym.notes.formulas.patterns import ProgressionSearch, are_alike, is_repeated_in
from pacsym.notes.formulas.scope import SymbolScope
from pacsym.notes.sources import vocabulary
from pacsym.notes.sources.vocabulary import DIVIDE, SIGNS, TIMES
from pacsym.notes.syntax.errors import Unreadable
from pacsym.notes.syntax.nodes import Node, Nodes, bracketed, ends_operand, spell, walk
from pacsym.notes.syntax.separators import has, split
from pacsym.notes.syntax.symbols import keys_in
from pacsym.notes.syntax.transposes import looks_like
from pacsym.terms.term import Term

DOTS = (r"\dots",)
_INDICES = ("i", "j", "k", r"\ell", "m", "r", "s")
_MAX_ITEMS = 12  # on each side of the dots
_MAX_RUNS = 8  # in one list

Reader = Callable[[Nodes, SymbolScope, Node], Term]


@dataclass(frozen=True)
class _Operand:
    sign: Node | None  # what joins it to the item before
    nodes: Nodes
    is_gathered: bool = False

    @property
    def is_dots(self) -> bool:
        return len(self.nodes) == 1 and self.nodes[0].sign in DOTS and self.nodes[0].is_bare

    @property
    def is_subtracted(self) -> bool:
        return self.sign is not None and self.sign.text == "-"


def in_arithmetic(nodes: Nodes, scope: SymbolScope, read: Reader) -> Nodes:
    if not has(nodes, DOTS) or has(nodes, (r"\pm", r"\mp", ",")):
        return nodes
    terms = [replace(term, nodes=_in_product(term.nodes, scope, read)) for term in _terms(nodes)]
    return _joined(_with_runs(terms, r"\sum", scope, read))


def in_list(nodes: Nodes, separator: str, operator: str, scope: SymbolScope, read: Reader) -> Nodes:
    """The items between the separators, with each run of them gathered under the operator."""
    if not has(nodes, DOTS):
        return nodes
    pieces, signs = split(nodes, (separator,))
    items = [_Operand(sign, piece) for sign, piece in zip([None, *signs], pieces, strict=True)]
    return _joined(_with_runs(items, operator, scope, read))


def _terms(nodes: Nodes) -> list[_Operand]:
    terms: list[tuple[Node | None, list[Node]]] = []
    for before, node in zip([None, *nodes], nodes, strict=False):
        if node.sign in SIGNS and (before is None or ends_operand(before)):
            terms.append((node, []))
        elif terms:
            terms[-1][1].append(node)
        else:
            terms.append((None, [node]))
    return [_Operand(*term) for term in terms]


def _in_product(nodes: Nodes, scope: SymbolScope, read: Reader) -> Nodes:
    if len(nodes) < 3 or not has(nodes, DOTS):
        return nodes
    end = next((at for at, node in enumerate(nodes) if node.sign in DIVIDE), len(nodes))
    factors = _factors(nodes[:end])
    # After a \log or a \sum, it is not plain where the product starts.
    alone = [f.nodes[0] for f in factors if len(f.nodes) == 1 and not f.is_dots]
    if any(node.kind == "symbol" or node.is_operator for node in alone):
        return nodes
    is_array = looks_like(nodes, scope.known.arrays)
    if is_array or foreign.may_be_foreign(nodes, scope) or any(node.unordered for node in walk(nodes)):
        return nodes
    return [*_joined(_with_runs(factors, r"\prod", scope, read)), *nodes[end:]]


def _factors(nodes: Nodes) -> list[_Operand]:
    factors: list[_Operand] = []
    for before, node in zip([None, *nodes], nodes, strict=False):
        if node.sign in TIMES:
            continue
        if before and factors and before.sign not in TIMES and _belongs_to(before, node):
            factors[-1] = replace(factors[-1], nodes=[*factors[-1].nodes, node])
        else:
            factors.append(_Operand(before if before and before.sign in TIMES else None, [node]))
    return factors


def _belongs_to(before: Node, node: Node) -> bool:
    """Whether the two are one factor, as in `p(x_1)`, `k!` and `2n`."""
    if node.opens("(", "["):
        is_named = before.sign in vocabulary.NAMED or before.is_operator
        return is_named or (before.is_name and not is_repeated_in(before, node))
    return node.sign == "!" or (before.kind == "number" and node.kind == "letter" and node.is_bare)


def _joined(items: Sequence[_Operand]) -> list[Node]:
    return [node for item in items for node in (item.sign, *item.nodes) if node]


def _with_runs(items: list[_Operand], operator: str, scope: SymbolScope, read: Reader) -> list[_Operand]:
    for _ in range(_MAX_RUNS):
        at = next((at for at, item in enumerate(items) if item.is_dots), None)
        if at is None or not (gathered := _gathered(items, at, operator, scope, read)):
            break
        items = gathered
    return items


def _gathered(
    items: list[_Operand], at: int, operator: str, scope: SymbolScope, read: Reader
) -> list[_Operand] | None:
    dots = items[at].nodes[0]
    if dots.detail == vocabulary.SURPLUS:
        return None

    def may_belong(item: _Operand) -> bool:
        is_plain = bool(item.nodes) and not item.is_gathered and not has(walk(item.nodes), DOTS)
        return is_plain and item.is_subtracted == items[at].is_subtracted

    def trial(nodes: Nodes) -> Term | None:
        try:
            return read(nodes, replace(scope, log=[], means=[], bound=list(scope.bound)), dots)
        except Unreadable:
            return None

    before = list(takewhile(may_belong, reversed(items[max(0, at - _MAX_ITEMS) : at])))
    after = list(takewhile(may_belong, items[at + 1 : at + 1 + _MAX_ITEMS]))
    if any(item.is_dots for item in items[at + 1 + len(after) :][:1]):
        after = after[:-1]  # it starts the next run
    taken = keys_in(_joined(items)) | {key for key, _ in scope.bound}
    letter = next((letter for letter in _INDICES if letter not in taken), None)
    if not before or not after or not letter:
        return None
    index = Node("letter", letter, dots.token)
    run = ProgressionSearch([item.nodes for item in before], [item.nodes for item in after], trial).run(index)
    if run is None:
        return None
    start, end = at - run.before, at + run.after + 1
    # In a_1 - a_2 + a_3 + ... + a_n, the signs are part of the pattern.
    signed = items[start - 1] if start and not may_belong(items[start - 1]) else None
    if signed and not signed.is_gathered and are_alike(signed.nodes, items[start].nodes):
        return None
    # 1 + 2 + ... + n - 1 may end at n - 1.
    is_cut = any(len(item.nodes) == 1 and item.nodes[0].kind == "number" for item in items[end : end + 1])
    is_plain = all(node.is_bare and not node.parts for node in items[end - 1].nodes)
    if is_cut and is_plain and operator == r"\sum":
        return None
    token = dots.token
    limits = [index, Node("symbol", "=", token), *run.low.written(token)]
    big = Node("symbol", operator, token, sub=limits, sup=run.high.written(token))
    whole = bracketed([big, bracketed(run.body, token)], token)
    written = _joined(items[start:end])[bool(items[start].sign) :]
    scope.note(f"{spell(written)} is read as {spell(whole.inside)}")
    # With no sign between them, a letter and the bracket would be a function and its argument.
    times = Node("symbol", r"\cdot", token)
    rest = [replace(item, sign=item.sign or times) for item in items[end : end + 1]] + items[end + 1 :]
    return [*items[:start], _Operand(items[start].sign or (times if start else None), [whole], True), *rest]
