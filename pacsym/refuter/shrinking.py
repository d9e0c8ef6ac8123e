"""Replaces the numbers of a witness by simpler ones, as long as it stays a witness."""

from __future__ import annotations

import math
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache

from pacsym.numeric.exact import enclose
from pacsym.refuter.candidates import Candidate, Pin, to_digits
from pacsym.refuter.judge import Judge, Trial
from pacsym.terms.term import Term

_SIMPLEST = [Fraction(text) for text in ("0", "1", "2", "1/2", "-1", "3", "1/4", "3/4", "1/10", "10", "-1/2")]
_WORK = 40_000
_MOST_OPTIONS = 24
_IRRATIONAL = 1_000.0


def complexity(number: Fraction | Term) -> float:
    """About how much there is to read. Trailing zeros count for little."""
    if isinstance(number, Term):
        return _IRRATIONAL + number.size
    total = 0.6 * (number < 0) + 0.3 * (number.denominator > 1)
    for part in (abs(number.numerator), number.denominator):
        digits = str(part).rstrip("0") or "0"
        total += math.log2(1 + int(digits)) + 1.7 * math.sqrt(len(str(part)) - len(digits))
    return total


@lru_cache(maxsize=1_000)
def _options(number: Fraction, integer: bool) -> list[Fraction]:
    """Simpler numbers to try in its place, the simplest first."""
    whole = round(number) if abs(number) < 100 else 0
    near = {number.limit_denominator(most) for most in (2, 3, 5, 10)}
    for base in {0, whole}:
        rest = number - base
        near |= {base + to_digits(rest, digits, up) for digits in (1, 2, 3, 5, 8, 12) for up in (False, True)}
        if rest:
            decade = math.floor(math.log10(abs(rest.numerator)) - math.log10(rest.denominator))
            decades = {decade // 2, 3 * decade // 4, decade - 1, decade, decade + 1, decade + 2}
            near |= {base + (1 if rest > 0 else -1) * Fraction(10) ** k for k in decades}
    near |= {to_digits(number / 2, 1), Fraction(whole - 1), Fraction(whole + 1), *_SIMPLEST}
    usable = [option for option in near if option.denominator == 1 or not integer]
    return sorted(usable, key=lambda option: (complexity(option), option))


def _joint_moves(candidate: Candidate) -> list[Candidate]:
    """Simpler points with all the real variables scaled, rounded or shifted at once."""
    free = {v: x for v, x in candidate.items() if isinstance(x, Fraction) and not v.is_integer}
    if len(free) < 2:
        return []
    moves = [{v: to_digits(x, digits) for v, x in free.items()} for digits in (1, 2, 4)]
    for unit in list(free.values())[:4]:
        moves.append({v: x - unit + 1 for v, x in free.items()})
        moves.append({v: x / (abs(unit) or 1) for v, x in free.items()})
        moves.append({v: (x / (abs(unit) or 1)).limit_denominator(12) for v, x in free.items()})
    costs = [sum(map(complexity, move.values())) for move in (*moves, free)]
    simpler = sorted((k for k in range(len(moves)) if costs[k] < costs[-1]), key=costs.__getitem__)
    return [{**candidate, **moves[k]} for k in simpler]


def _single_moves(trial: Trial, variable: Term) -> list[Candidate]:
    choice, current = trial.candidate[variable], trial.values[variable]
    if isinstance(choice, Pin) and (choice.forced or (variable.is_integer and complexity(current) < 6)):
        return []
    ends = (current,) if isinstance(current, Fraction) else enclose(current)
    options = _options(ends[0], variable.is_integer) if ends else _SIMPLEST
    simpler = [option for option in options if complexity(option) < complexity(current)]
    return [{**trial.candidate, variable: option} for option in simpler[:_MOST_OPTIONS]]


def shrink(judge: Judge, trial: Trial) -> Trial:
    def first_alike(moves: Iterable[Candidate]) -> Trial:
        attempts = (judge.attempt(trial.problem, move) for move in moves)
        return next((attempt for attempt in attempts if attempt.status is trial.status), trial)

    judge.work = _WORK
    for _ in range(5):
        before, trial = trial, first_alike(_joint_moves(trial.candidate))
        # The earlier variables come first, while the later ones still follow their bounds.
        for variable in trial.candidate:
            trial = first_alike(move for move in _single_moves(trial, variable) if judge.work > 0)
        if trial is before or judge.work <= 0:
            break
    return trial
