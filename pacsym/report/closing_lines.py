"""Guesses the one line that would close an open step of some notes. Unlike "holds if", it is not checked."""

from __future__ import annotations

from typing import NamedTuple

from pacsym.checker.verdicts import StepResult
from pacsym.notation.latex import to_latex
from pacsym.notation.scalars import first_beyond_scalars
from pacsym.report.wording import as_comment
from pacsym.terms.core import core
from pacsym.terms.domains import definedness
from pacsym.terms.logic import conjuncts
from pacsym.terms.term import RELATIONS, Term, subterms


class ClosingLine(NamedTuple):
    why: str
    comment: str


def closing_line(step: StepResult) -> ClosingLine | None:
    goal, outcome = step.step.formula, step.outcome
    if step.verdict != "open" or goal is None or outcome.suggestion or not step.step.setting:
        return None
    why, line = _guess(step, goal)
    return ClosingLine(why, as_comment(f"pacsym: {line}", step.step.place))


def _guess(step: StepResult, goal: Term) -> tuple[str, str]:
    setting, stuck = step.step.setting, step.outcome.stuck_on
    assert setting
    is_condition = stuck in conjuncts(definedness(core(goal)))
    if stuck and is_condition and stuck.op in RELATIONS and not first_beyond_scalars([stuck]):
        return "it was not shown to have a value", f"assume ${to_latex(stuck)}$"
    if not step.suspect and not step.has_counterexample:
        return "no counterexample was found, so a step in between may do", "have $...$"
    relation = goal.args[1] if goal.op == "implies" else goal
    is_equation = relation.op in ("=", "same")
    left, right = relation.args if is_equation or relation.op in RELATIONS else (relation, None)
    if right is None or (is_equation and left.op in ("var", "call", "E") and left not in subterms(right)):
        return "if it defines or recalls something", "given"
    if lone := _on_one_side(left, right):
        return "if something is known of what only one side has", f"assume ${to_latex(lone)} = ...$"
    if step.suspect and step.suspect.doubts:
        return f"if line {step.suspect.doubts[0].place.line} limits it", "assume $...$"
    return "if it rests on an earlier display", "by LABEL"


def _on_one_side(left: Term, right: Term) -> Term | None:
    """An unknown value before a letter, since pacsym knows least of it."""
    sides = [
        [p for p in subterms(side) if p.op in ("var", "call") and p.free <= side.free]
        for side in (left, right)
    ]
    lone = [p for ours, theirs in (sides, sides[::-1]) for p in ours if p not in theirs and not p.parameters]
    written = [
        part for part in lone if all(v.type.result.value.name in ("real", "int", "matrix") for v in part.free)
    ]
    return min(
        written, key=lambda part: (part.op == "var" and part.name[0] != "⟦", part.is_integer), default=None
    )
