"""Replaces the numbers of a witness by simpler ones, as long as it stays a witness."""

from __future__ import annotations

import math
from fractions import Fraction

from pacsym.numeric.exact import Budget, enclose
from pacsym.refuter.candidates import Candidate, Pin, realise, to_digits
from pacsym.refuter.grounding import Problem
from pacsym.refuter.judge import Judge, Status, Trial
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


def shrink(judge: Judge, trial: Trial) -> Trial:
    judge.work = _WORK
    values = realise(trial.candidate, Budget()) or {}
    for _ in range(5):
        before = trial
        for candidate in _joint_moves(trial.candidate):
            if (attempt := judge.attempt(trial.problem, candidate)).status is trial.status:
                trial, values = attempt, realise(candidate, Budget()) or {}
                break
        # The earlier variables come first, while the later ones still follow their bounds.
        for variable in values:
            choice, current = trial.candidate[variable], values[variable]
            if isinstance(choice, Pin) and (
                choice.forced or (variable.is_integer and complexity(current) < 6)
            ):
                continue
            ends = (current,) if isinstance(current, Fraction) else enclose(current)
            options = _options(ends[0], variable.is_integer) if ends else _SIMPLEST
            for option in [x for x in options if complexity(x) < complexity(current)][:_MOST_OPTIONS]:
                if judge.work <= 0:
                    return trial
                candidate = {**trial.candidate, variable: option}
                changed = realise(candidate, Budget())
                if changed and (attempt := judge.attempt(trial.problem, candidate)).status is trial.status:
                    trial, values = attempt, changed
                    break
        if trial is before:
            break
    return trial


def tidy(judge: Judge, problem: Problem, candidate: Candidate) -> Trial | None:
    """The point with few digits, if it still satisfies the assumptions and the goal does not fail there."""
    for digits in (3, 6, 17):
        short = {v: to_digits(x, digits) if isinstance(x, Fraction) else x for v, x in candidate.items()}
        trial = judge.attempt(problem, short)
        if trial.status in (Status.HOLDS, Status.UNDECIDED):
            return trial
    return None
