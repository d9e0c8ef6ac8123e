"""Definitions that the text gives, such as `B(n) := ...`. Each use reads the body again, in its place."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from pacsym.language.limits import MAX_SIZE
from pacsym.notes.syntax.errors import Unreadable
from pacsym.notes.syntax.nodes import Node, Nodes, adjacent, is_lone_name, spell, walk
from pacsym.notes.syntax.separators import at_commas, split
from pacsym.notes.syntax.symbols import identify, keys_in, stem_of
from pacsym.terms.term import OUTCOME_BINDERS, Term, subterms

if TYPE_CHECKING:
    from pacsym.notes.formulas.expressions import Parser

MAX_EXPANSIONS = 400  # in one display
_INDICES = ("i", "j", "k", "l", r"\ell", "m", "n", "t")
# In p(x) and p(y), the argument says which density is meant.
DENSITIES = ("p", "q", "P", r"\pi")
_SEPARATORS = (",", ";", r"\mid")


@dataclass(frozen=True, eq=False)
class Abbreviation:
    head: Nodes
    body: Nodes
    position: int  # among the definitions around the display, by which it is listed as a premise

    @cached_property
    def keys(self) -> set[str]:
        return keys_in(self.body)

    @cached_property
    def parameters(self) -> list[str]:
        return parameters_of(self.head, self.body)


def _slots(head: Nodes) -> tuple[list[list[Node]], list[str]]:
    """The indices and arguments, and the shape around them."""
    indices = at_commas(head[0].sub) if head[0].sub else []
    arguments, marks = split(head[1].inside, _SEPARATORS) if len(head) > 1 else ([], [])
    return indices + arguments, [str(len(indices)), str(len(arguments)), *[mark.text for mark in marks]]


def parameters_of(head: Nodes, body: Nodes) -> list[str]:
    """For each slot, its letter if the definition is general in it. One that the body lacks is a label."""
    written, count = keys_in(body), len(at_commas(head[0].sub)) if head[0].sub else 0
    slots = _slots(head)[0]
    keys = [identify(s[0])[0] if is_lone_name(s) else "" for s in slots]
    return [
        key if key in written and keys.count(key) == 1 and (position >= count or key in _INDICES) else ""
        for position, key in enumerate(keys)
    ]


def read(parser: Parser, node: Node, is_label: bool) -> Term | None:
    scope = parser.scope
    symbol = node if is_label else node.without_sup()
    stem = stem_of(node)
    if stem not in scope.known.abbreviations or scope.lookup(identify(symbol)[0]):
        return None
    group = parser.next_group("(")
    for abbreviation in scope.known.abbreviations[stem]:
        is_applied = len(abbreviation.head) > 1
        if is_applied and (group is None or (node.sup and not is_label) or group.sub or group.primes):
            continue
        written = [symbol, group.without_sup()] if is_applied and group else [symbol]
        arguments = _match(abbreviation, written)
        if arguments is None or (not is_applied and group and _is_call(group)):
            continue
        mark = len(scope.log)
        try:
            term = _expanded(parser, abbreviation, written, arguments)
        except Unreadable as error:
            if error.final and scope.expanding:
                raise
            scope.take_back(mark)
            term = scope.quantity(written)
        last = parser.take() if is_applied else node
        return term if is_label and last is node else parser.power(term, last)
    return None


def _is_call(group: Node) -> bool:
    return len(group.inside) == 1 or len(split(group.inside, _SEPARATORS)[0]) > 1


def _match(abbreviation: Abbreviation, written: Nodes) -> dict[str, list[Node]] | None:
    """The argument for each parameter."""
    head = abbreviation.head
    (slots, shape), (given, given_shape) = _slots(head), _slots(written)
    if shape != given_shape or spell([head[0].without_sub()]) != spell([written[0].without_sub()]):
        return None
    is_density = len(head) > 1 and head[0].sub is None and identify(head[0])[0] in DENSITIES
    arguments = {}
    for parameter, slot, argument in zip(abbreviation.parameters, slots, given, strict=True):
        if not parameter:
            if spell(slot) != spell(argument):
                return None
        elif is_density and any(n.is_name for n in walk(argument)) and parameter not in keys_in(argument):
            return None
        else:
            arguments[parameter] = argument
    return arguments


def _expanded(
    parser: Parser, abbreviation: Abbreviation, written: Nodes, arguments: dict[str, list[Node]]
) -> Term:
    scope, node = parser.scope, written[0]
    scope.expansions += 1
    if abbreviation in scope.expanding or scope.expansions > MAX_EXPANSIONS:
        raise Unreadable("the definitions go round in a circle, or expand to too much", node, final=True)
    count = len(at_commas(node.sub)) if node.sub else 0
    values = {key: read_argument(parser, nodes, node) for key, nodes in arguments.items()}
    for key in filter(None, abbreviation.parameters[:count]):
        parser.integer(values[key], "index")
    changed = [(key, values[key]) for key, nodes in arguments.items() if spell(nodes) != key]
    if _is_captured(parser, abbreviation, [key for key, _ in changed]):
        raise Unreadable("an argument is also a letter of another definition", node)
    if not all(_may_stand_for(abbreviation, key, arguments[key]) for key, _ in changed):
        raise Unreadable("an argument is not a number", node)
    with scope.inside(abbreviation, changed):
        body = parser.number(abbreviation.body, node)
    if body.size > MAX_SIZE:
        raise Unreadable("the definition expands to too much", node, final=True)
    if _averages(body, [value for _, value in changed]):
        raise Unreadable("a mean in the definition is not over its argument", node)
    scope.record("abbreviation", (abbreviation.position, body, tuple(values.values())))
    shown = node.without_sub() if any(abbreviation.parameters[:count]) else node
    return Term("defined", (body, *values.values()), name=identify(shown)[1])


def _averages(body: Term, arguments: Sequence[Term]) -> bool:
    """With `F(t) := P(X \\le t)`, the value `F(X)` is random, and is not `P(X \\le X)`."""
    random = {argument for argument in arguments if argument.is_random}
    means = [part for part in subterms(body) if part.op in OUTCOME_BINDERS] if random else []
    return not random.isdisjoint(subterms(*means))


def _may_stand_for(abbreviation: Abbreviation, parameter: str, argument: Nodes) -> bool:
    """Only a number can be put in: in `L(f) := f(x)`, a `g` for the `f` would make a product."""
    pairs = adjacent(abbreviation.body)
    uses = [(node, after) for node, after in pairs if node.is_name and stem_of(node) == parameter]
    is_applied = any(node.sub or (after and after.opens("(") and _is_call(after)) for node, after in uses)
    return not is_applied and (not any(node.foreign for node in argument) or all(n.foreign for n, _ in uses))


def _is_captured(parser: Parser, abbreviation: Abbreviation, changed: Sequence[str]) -> bool:
    """With `m := 2x` and `f(x) := m x`, it is unclear whether `m` changes in `f(3)`."""
    others = [other for key in abbreviation.keys for other in parser.scope.known.abbreviations.get(key, ())]
    return any(key in other.keys and key not in other.parameters for other in others for key in changed)


def read_argument(parser: Parser, nodes: Nodes, group: Node) -> Term:
    """To be the argument of a function, as `h` is in `L(h)`, does not make a letter a number."""
    log = parser.scope.log
    mark = len(log)
    with parser.scope.may_hold_functions():
        term = parser.number(nodes, group)
    if len(nodes) == 1 and nodes[0].is_name:
        log[mark:] = [entry for entry in log[mark:] if not entry[0].startswith("number")]
    return term
