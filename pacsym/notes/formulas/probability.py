"""Reads probabilities, expectations, variances and indicators."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

from pacsym.notes.formulas import draws, foreign
from pacsym.notes.formulas.elaboration import apply
from pacsym.notes.formulas.scope import ANY, NON_NEGATIVE, PROBABILITY, term_of
from pacsym.notes.sources import vocabulary
from pacsym.notes.sources.vocabulary import PLAIN_BRACKETS
from pacsym.notes.syntax.errors import Unreadable, two_readings
from pacsym.notes.syntax.nodes import Node, Nodes, is_lone_name, names_in, role_of, spell, walk
from pacsym.notes.syntax.separators import at_commas, has, split
from pacsym.notes.syntax.symbols import base_key, is_bold, may_not_be_a_number
from pacsym.terms.term import Term

if TYPE_CHECKING:
    from pacsym.notes.formulas.expressions import Parser

_RANDOM_VARIABLES = ("X", "Y", "Z", "S", "W")  # by custom, as against the events A and B
_EVENTS = ("A", "B", "C", "D", "E", "F", "H")
_DRAWN_FROM = (r"\sim", r"\in", r"\leftarrow")
_SIZES = ("n", "d", "m", "p", "k", "v", "N")
_OF_SETS = (r"\cup", r"\cap", r"\setminus")
_OF_EVENTS = {*vocabulary.RELATIONS, *vocabulary.CONNECTIVES, *vocabulary.BIG_CONNECTIVES, *_OF_SETS}


def _plain_role(parser: Parser, node: Node) -> str | None:
    """`P(...)`, `E[...]`, `I(...)` and `1_{...}` in no special font, where they can be nothing else."""
    scope, group = parser.scope, parser.next_group(*PLAIN_BRACKETS)
    if node.kind == "number":
        return "indicator" if node.text == "1" and node.sub else None
    if node.text == "I" and not scope.lookup("I"):
        tested = node.sub or (group.inside if group else [])
        tested = tested[0].inside if len(tested) == 1 and tested[0].opens(*PLAIN_BRACKETS) else tested
        is_test = has(tested, vocabulary.COMPARISONS) and not has(tested, (r"\mid", ";"))
        return "indicator" if is_test else None
    if node.kind != "letter" or node.text not in ("P", "p", "E") or not group:
        return None
    letters = [part for part in group.inside if part.kind != "symbol"]
    of_events = bool(letters) and all(part.kind == "letter" and part.text in _EVENTS for part in letters)
    if node.text == "p" and not of_events:  # a density
        return None
    key = base_key(node)
    if scope.lookup(key) or (key in scope.usage.factors and not has(group.inside, _OF_EVENTS)):
        return None
    scope.record("applied", key)
    names = names_in(group.inside)
    declared = [scope.lookup(base_key(part)) for part in names]
    is_random = any(isinstance(meaning, Term) and meaning.is_random for meaning in declared)
    if node.text == "E":
        has_capital = any(part.kind == "letter" and part.text.isupper() for part in names)
        return "E" if group.opens("[") or is_random or has_capital else None
    is_given = of_events and node.text == "P" and has(group.inside, (r"\mid",))
    if is_random or is_given or has(group.inside, _OF_EVENTS):
        scope.record("plain probability", True)
        return "Pr"
    return "Pr" if scope.usage.plain_probability else None


def read(parser: Parser, node: Node) -> Term | None:
    role = role_of(node) or _plain_role(parser, node)
    if role is None or (node.kind == "word" and parser.scope.lookup(base_key(node))):
        return None
    if role == "indicator":
        return _indicator(parser, node)
    start = parser.position
    group = parser.take() if parser.next_group(*PLAIN_BRACKETS) else None
    if group is None:
        if not parser.starts_factor() or role in ("Pr", "Cov"):
            raise Unreadable(f"{spell([node])} has no argument in brackets", node)
        inside = parser.take_until(_unbracketed_end(parser))
    else:
        inside = group.inside
    if group and group.sup and role == "E" and has(inside[1:], vocabulary.SIGNS):
        name, bare = spell([node]), spell([group.without_sup()])
        power = f"^{{{spell(group.sup)}}}"
        raise two_readings(node, spell([node, group]), f"{name}[{bare}{power}]", f"({name}{bare}){power}")

    if group and role == "Var" and all(part.kind == "number" or part.sign == "/" for part in inside):
        # `Var(1/2)` is the variance at that value of a parameter.
        return parser.raised(parser.scope.quantity([node, group.without_sup()]), group.without_sub())

    # Under a mean, the risk Pr(h(x) != y) of a learned h is itself random.
    is_risk = role == "Pr" and bool(parser.scope.means) and _holds_unknown_call(parser, inside)
    is_matrix = role in ("Var", "Cov") and foreign.may_be_foreign(inside, parser.scope)
    is_known = _is_the_one_measure(parser, node) and not is_risk and not is_matrix
    is_known &= not _is_partial(node, inside) and (group is None or group.sub is None)
    is_known &= not parser.scope.draws and not draws.sample_of(parser.scope, draws.draw_of(node))
    term = parser.attempt(lambda: _under_mean(parser, node, role, inside)) if is_known else None
    if term is None and not is_matrix and (group is None or group.sub is None):
        term = parser.attempt(lambda: _over_a_draw(parser, node, role, inside))
    if term is None:
        # Its brackets are made round, so that Pr[A] and Pr(A) are the same.
        rounded = group and replace(group.without_sup(), text="(", detail=")")
        written = [rounded] if rounded else parser.nodes[start : parser.position]
        is_norm = role == "E" and len(inside) == 1 and inside[0].opens(r"\lvert", r"\lVert")
        is_size = (role == "Var" and not is_matrix) or is_norm
        bounds = PROBABILITY if role == "Pr" else NON_NEGATIVE if is_size else ANY
        term = parser.scope.quantity([node, *written], bounds)
    return parser.raised(term, group.without_sub()) if group else term


def _over_a_draw(parser: Parser, node: Node, role: str, inside: Nodes) -> Term | None:
    (body, *conditions), scope = split(inside, (r"\mid",))[0], parser.scope
    if role == "Cov" or len(conditions) > 1 or not all(conditions) or has(body, (":", ";")):
        return None
    draw = draws.draw_of(node, *conditions)
    if role == "Pr" and (conditions or not (draw.drawn and has(node.sub or [], (r"\sim",)))):
        return None
    if (
        role == "E"
        and conditions
        and node.is_bare
        and scope.means
        and is_lone_name(conditions[0])
        and not scope.known.has_arrays
    ):
        value, given = parser.number(body, node), parser.number(conditions[0], node)
        if given.is_random:
            return apply("mean_given", node, value, given)
    return draws.mean(
        parser, role, node, draw, lambda: (parser.event if role == "Pr" else parser.number)(body, node)
    )


def in_angles(parser: Parser, group: Node) -> Term | None:
    """`\\langle f(x) \\rangle_{p(x)}` is a mean."""
    if (group.sub is None and not parser.scope.known.has_arrays) or has(group.inside, (",", r"\mid")):
        return None
    draw = draws.draw_of(group)
    return parser.attempt(
        lambda: draws.mean(parser, "E", group, draw, lambda: parser.number(group.inside, group))
    )


def _is_partial(operator: Node, inside: Nodes) -> bool:
    """`E_i[a_i X]` is a mean over `i`, so that `a_i` is no constant. `E_X[XY]` is none over `Y`."""
    drawn, held = _letters(walk(operator.sub or [])), _letters(walk(inside))
    indices = _letters(split(operator.sub or [], _DRAWN_FROM)[0][0])
    leaves_some = bool(drawn & held & {*"XYZ"}) and bool((held & {*"XYZ"}) - drawn)
    return leaves_some or bool(indices & held & vocabulary.COUNTING_LETTERS)


def _letters(nodes: Iterable[Node]) -> set[str]:
    return {node.text for node in nodes if node.kind == "letter"}


def _holds_unknown_call(parser: Parser, nodes: Nodes) -> bool:
    applied = (node for node, following in pairwise(nodes) if node.is_name and following.opens("("))
    is_here = any(not parser.scope.lookup(base_key(node)) for node in applied)
    return is_here or any(_holds_unknown_call(parser, part) for node in nodes for part in node.parts)


def _unbracketed_end(parser: Parser) -> int:
    """`E X Y` is the mean of a product, and `E X E Y` a product of means."""
    start, end = parser.position, parser.product_end(parser.position)
    first = parser.nodes[start]
    if first.sign in vocabulary.BIG_OPERATORS | vocabulary.INTEGRALS or first.is_operator:
        return end
    return next((i for i in range(start + 1, end) if role_of(parser.nodes[i]) in _MEANINGS), end)


def _is_the_one_measure(parser: Parser, node: Node) -> bool:
    """The probability rules know one measure. Beside another, one with a subscript is a named quantity."""
    scope = parser.scope
    measure = ("plain " if node.kind == "letter" and node.text in ("P", "p") else "") + spell(node.sub or [])
    if measure or not scope.in_hypothesis:
        scope.record("measure", measure)
    if node.sup is not None or node.primes or scope.mentions_bound(node.sub or []):
        return False
    if measure == "plain ":
        return scope.usage.measures <= {measure, ""}
    return not measure or scope.usage.measures <= {measure}


def _under_mean(parser: Parser, node: Node, role: str, inside: Nodes) -> Term | None:
    scope = parser.scope
    scope.means.append(set())
    try:
        term = _MEANINGS[role](parser, inside, node)
    finally:
        seen = scope.means.pop()
    scope.record("mean", frozenset(seen))
    drawn = split(node.sub or [], _DRAWN_FROM)[0][0]
    scope.record("drawn", frozenset(base_key(part) for part in drawn if part.is_name))
    return term


def _probability(parser: Parser, inside: Nodes, node: Node) -> Term | None:
    pieces, bars = split(inside, (r"\mid",))
    if len(bars) > 1 or (has(inside, (":", ";")) and not has(inside, vocabulary.QUANTIFIERS)):
        return None
    if not bars:
        return apply("Pr", node, parser.event(inside, node))
    # Given a random variable or a sigma-field, a probability is itself random.
    for part in at_commas(pieces[1]):
        if len(part) == 1 and part[0].is_name:
            key = base_key(part[0])
            declared = parser.scope.lookup(key)
            is_event = declared is not None and term_of(declared).is_formula
            is_other = (
                may_not_be_a_number(part[0])
                or is_bold(part[0])
                or part[0].text in _RANDOM_VARIABLES
                or declared
            )
            if is_other and not is_event:
                return None
    return apply("given", node, *[parser.event(piece, node) for piece in pieces])


def _mean(parser: Parser, inside: Nodes, node: Node) -> Term | None:
    return apply("E", node, parser.number(inside, node))


def _centred(value: Term, node: Node) -> Term:
    return value - apply("E", node, value)


def _variance(parser: Parser, inside: Nodes, node: Node) -> Term | None:
    value = parser.number(inside, node)
    return Term("defined", (apply("E", node, _centred(value, node) ** 2), value), name="Var")


def _covariance(parser: Parser, inside: Nodes, node: Node) -> Term | None:
    pieces = split(inside, (",", ";"))[0]
    if len(pieces) != 2:
        return _variance(parser, inside, node) if len(pieces) == 1 else None
    x, y = (parser.number(piece, node) for piece in pieces)
    return Term("defined", (apply("E", node, _centred(x, node) * _centred(y, node)), x, y), name="Cov")


_MEANINGS = {"Pr": _probability, "E": _mean, "Var": _variance, "Cov": _covariance}


def _indicator(parser: Parser, node: Node) -> Term | None:
    group = parser.next_group(*PLAIN_BRACKETS)
    if node.sub is None and group is None:
        return None
    is_sized = spell(node.sub or []) in _SIZES and (
        node.detail == r"\mathbf" or parser.scope.known.has_arrays
    )
    if is_sized and group is None:  # a vector of ones, or the identity
        return (
            None if node.kind != "number" else parser.power(parser.scope.quantity([node.without_sup()]), node)
        )
    groups = [part.inside for part in node.sub or () if part.kind == "group"]
    if node.sub is None or (group and not any(has(nodes, _OF_EVENTS) for nodes in (node.sub, *groups))):
        group = parser.take()
        if node.sub is not None:  # the indicator of a set, at a point
            return parser.raised(parser.scope.quantity([node, group.without_sup()], PROBABILITY), group)
        return parser.raised(apply("indicator", node, parser.event(group.inside, node)), group)
    return parser.raised(apply("indicator", node, parser.event(node.sub, node)), node.without_sub())
