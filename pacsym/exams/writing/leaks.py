"""Whether one question prints what gives away the answer to another.

Each question lists its secrets: a formula that no other may print, or two that no other may set side by side.
Comparisons ignore a constant factor, the order of sums and products, and the letters of a long formula.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations

from pacsym.exams.material.theorems import differing_parts, lines_of, printed_size, visible_parts
from pacsym.exams.question import Ordering, Question, Secret
from pacsym.exams.text import Block, Chain, Display, Grid, pieces
from pacsym.terms.core import expanded
from pacsym.terms.term import INFINITY, RELATIONS, Term

_COMMON = 5  # symbols in a formula such as x <= 1/2, which in other letters is about something else
_MOST_TRIES = 20_000


@dataclass(frozen=True)
class Exposure:
    """What some questions print, and what they hide."""

    printed: frozenset[Hashable] = frozenset()
    hidden: frozenset[Hashable] = frozenset()

    def clashes(self, other: Exposure) -> bool:
        return not (self.printed.isdisjoint(other.hidden) and self.hidden.isdisjoint(other.printed))

    def __or__(self, other: Exposure) -> Exposure:
        return Exposure(self.printed | other.printed, self.hidden | other.hidden)


def sides_of(*relations: Term) -> list[Secret]:
    """The secrets of whoever must not be shown these relations, or what is at the heart of them."""
    return [pair for relation in relations for pair in _layers(*relation.args)]


def recognisable(*lines: Term) -> list[Secret]:
    """Those of the lines that a student would know again on their own."""
    return [(line,) for line in lines if printed_size(line) > _COMMON]


@lru_cache(maxsize=4096)
def exposure(question: Question) -> Exposure:
    response = question.response
    lines = list(response.lines) if isinstance(response, Ordering) else []
    terms = [term for block in question.printed for term in _terms(block)]
    parts = dict.fromkeys(visible_parts(*terms, *map(expanded, terms)))
    runs = [part.args for part in parts if part.op in RELATIONS]
    runs += [tuple(lines_of(block.links)) for block in question.prompt if isinstance(block, Chain)]
    start = [block.formula for block in question.prompt if isinstance(block, Display)] if lines else []
    runs.append((*start, *(term for line in lines for term in _terms(line))))
    printed: list[Secret] = [(part,) for part in parts]
    printed += [layer for run in runs for pair in combinations(run, 2) for layer in _layers(*pair)]
    return Exposure(
        frozenset(_look(item, named) for item in printed for named in (True, False)),
        frozenset(_look(secret, printed_size(*secret) <= _COMMON) for secret in question.secrets),
    )


def compatible(
    candidates: Sequence[tuple[str, Question]], count: int, quotas: Mapping[str, int]
) -> list[int] | None:
    """The positions of that many questions that can share a paper, with at most its quota of each kind."""
    exposures = [exposure(question) for _, question in candidates]
    tries = _MOST_TRIES

    def completed(taken: list[int], left: list[int]) -> list[int] | None:
        nonlocal tries
        if len(taken) == count:
            return taken
        room = Counter(quotas) - Counter(candidates[index][0] for index in taken)
        left = [index for index in left if room[candidates[index][0]]]
        while left and tries:
            tries -= 1
            supply = Counter(candidates[index][0] for index in left)
            if len(taken) + (supply & room).total() < count:
                break
            # The scarcest kind first: a dead end then shows soonest.
            first = min(left, key=lambda index: supply[candidates[index][0]])
            left.remove(first)
            rest = [index for index in left if not exposures[first].clashes(exposures[index])]
            if found := completed([*taken, first], rest):
                return found
        return None

    return completed([], list(range(len(candidates))))


def _terms(block: Block) -> Iterator[Term]:
    match block:
        case Display(formula):
            yield formula
        case Chain(links):
            yield from links
        case Grid(rows):
            yield from _terms(rows)
        case _:
            yield from (piece for piece in pieces(block, "en") if isinstance(piece, Term))


def _layers(left: Term, right: Term) -> list[Secret]:
    """The two sides, and their inner parts that differ, unless these are next to nothing."""
    inner = [pair for pair in differing_parts(left, right)[1:] if printed_size(*pair) > _COMMON]
    return [(left, right), *inner]


def _look(secret: Secret, named: bool) -> Hashable:
    return named, *sorted(_form(expanded(term), named, scaled=False) for term in secret)


@lru_cache(maxsize=50_000)
def _form(term: Term, named: bool, scaled: bool = True) -> str:
    if term.op == "var":
        return term.name if named else "_"
    if term.op in ("*", "/", "neg", "num"):
        factors = [(sign, factor) for sign, factor in _factors(term, "*") if scaled or factor.op != "num"]
        forms = [s + (str(f.value) if f.op == "num" else _form(f, named)) for s, f in factors]
        forms = [form for form in forms if form[1:] != "1"]
        return forms[0][1:] if len(forms) == 1 and forms[0][0] == "*" else f"({''.join(sorted(forms))})"
    op, args = term.op, [_form(arg, named) for arg in term.args]
    if op in ("<", "<=", ">", ">="):
        op, args = "<", args if op[0] == "<" else args[::-1]
    elif op in ("+", "=", "min", "max"):
        args.sort()
    return f"{op}({','.join(args)})"


def _factors(term: Term, sign: str) -> Iterator[tuple[str, Term]]:
    """Each with * or /."""
    if term.op in ("*", "/"):
        yield from _factors(term.args[0], sign)
        yield from _factors(term.args[1], sign if term.op == "*" else "*" if sign == "/" else "/")
    elif term.op == "neg":
        yield "*", INFINITY  # a mark for the sign, since no formula has this factor
        yield from _factors(term.args[0], sign)
    else:
        yield sign, term
