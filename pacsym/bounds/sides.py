"""Which formulas in numbers a statement gives as bounds, and from which side."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import NamedTuple

from pacsym.constants.slack import is_plain
from pacsym.terms.logic import conjuncts
from pacsym.terms.term import Term, app

_FLIPPED = {">=": "<=", ">": "<"}


class Line(NamedTuple):
    term: Term
    is_upper: bool  # it bounds something from above, or is equal to it
    is_bounded: bool = False  # it is the left side, and the right one is its bound


def upward(relation: Term) -> Term:
    return app(_FLIPPED[relation.op], *relation.args[::-1]) if relation.op in _FLIPPED else relation


def asserted(formula: Term) -> Iterator[tuple[Term, tuple[Term, ...]]]:
    """Each relation that it asserts, with the conditions under which it does. An `or` asserts none."""
    for part in conjuncts(formula):
        if part.op == "implies":
            yield from ((link, (part.args[0], *more)) for link, more in asserted(part.args[1]))
        elif part.op == "forall":
            # Only what does not depend on the bound variable, and is said of a fixed range of it.
            x, body = part.args
            for link, conditions in asserted(body):
                if all(x not in line.term.free for line in lines_of(link, ())):
                    yield link, tuple(c for whole in conditions for c in conjuncts(whole) if x not in c.free)
        elif part.op in ("<", "<=", "=", *_FLIPPED):
            yield part, ()


def lines_of(link: Term, thresholds: Collection[Term]) -> list[Line]:
    """What is compared with a number or one of the `thresholds`, such as delta, is itself the quantity."""
    small, large = upward(link).args
    is_level = not large.free or large in thresholds
    is_floor = is_plain(large) and (not small.free or small in thresholds)
    directions = {small: link.op == "=" or is_level, large: link.op == "=" or not is_floor}
    parts = {side: part for side in link.args if (part := _plain_part(side)) and part.args and part.free}
    outer = [
        Line(part, directions[side], len(parts) > 1 and side is link.args[0]) for side, part in parts.items()
    ]
    chances = [side for side, level in ((small, large), (large, small)) if is_plain(level) and link.op != "="]
    inner = [line for side in chances for line in _in_event(side, is_likely=side is large)]
    # In Pr(error <= F) >= 1 - delta the bound is F, and in Pr(error >= 2*t) <= exp(-n*t^2) the exponential.
    return inner if inner and all(line.term.free < inner[0].term.free for line in outer) else outer


def _in_event(side: Term, is_likely: bool) -> list[Line]:
    """What bounds a quantity with high probability."""
    links = list(asserted(side.args[0])) if side.op == "Pr" else []
    if (
        len(links) != 1
        or links[0][1]
        or links[0][0].op == "="
        or (not is_likely and links[0][0] is not side.args[0])
    ):
        return []
    return [Line(line.term, line.is_upper == is_likely) for line in lines_of(links[0][0], ())]


def _plain_part(side: Term) -> Term | None:
    """Of R(h) + sqrt(log(2/delta)/m), the root."""
    if is_plain(side) or side.op != "+":
        return side if is_plain(side) else None
    left, right = map(_plain_part, side.args)
    return left + right if left and right else left or right
