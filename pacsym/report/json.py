"""Results as JSON values. The keys are public: docs/checking.md lists them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pacsym.checker.verdicts import Outcome, Result, RunResult, StepResult, Support
from pacsym.report import wording
from pacsym.terms.printer import to_text


def outcome_json(outcome: Outcome, supports: Sequence[Support] = ()) -> dict[str, Any]:
    """`verdict` and `witness`, and whichever other keys have something to say."""
    witness = outcome.witness
    extras: dict[str, Any] = {
        "lemmas": [support.name for support in supports],
        "assumes_means": outcome.assumes_means,
        "suggestion": [to_text(hypothesis) for hypothesis in outcome.suggestion],
        "tightest": outcome.tightest and outcome.tightest.values,
        "stuck_on": outcome.stuck_on and to_text(outcome.stuck_on),
        "reason": outcome.reason,
    }
    if witness:
        part = witness.undefined_part
        extras |= {"left": witness.left, "right": witness.right, "table": list(witness.table)}
        extras |= {"undefined_part": part and to_text(part)}
    fields = {"verdict": outcome.verdict, "witness": witness.values if witness else None}
    tried = {"points_tried": outcome.points_tried} if outcome.verdict == "open" else {}
    return fields | tried | {key: value for key, value in extras.items() if value}


def support_json(support: Support) -> dict[str, Any]:
    place = {"file": support.place.file, "line": support.place.line}
    return {"name": support.name, "kind": support.kind, **place, "source": support.source}


def check_json(results: Sequence[Result]) -> dict[str, Any]:
    counts = wording.tally(results)
    summary = {key: counts[key] for key in ("proved", "checked", "cited", "errata", "open", "failed")}
    return {"results": [_result_json(result) for result in results], "summary": summary}


def _result_json(result: Result) -> dict[str, Any]:
    return {
        "name": result.name,
        "kind": result.kind,
        "file": result.block.place.file,
        "line": result.block.place.line,
        "source": result.block.source,
        "verdict": result.verdict,
        "status": result.status,
        "rests_on": list(result.rests_on),
        "assumes_means": result.assumes_means,
        "repairs": list(result.block.repairs),
        "notes": list(result.notes),
        "steps": [_step_json(step) for step in result.steps],
        "given": [{"file": g.place.file, "line": g.place.line} for g in result.block.given],
        "runs": [_run_json(run) for run in result.runs],
    }


def _step_json(checked: StepResult) -> dict[str, Any]:
    step = checked.step
    fields = {"line": step.place.line, "column": step.place.column, "text": wording.step_text(step)}
    elsewhere = {"file": step.place.file}  # notes may take a step from a file that they \input
    notes = {"notes": list(step.notes)} if step.notes else {}
    paste = {"paste": lines} if (lines := wording.lines_to_paste(checked)) else {}
    return elsewhere | fields | outcome_json(checked.outcome, checked.supports) | notes | paste | ({'suspect': 1} if checked.suspect else {})


def _run_json(run: RunResult) -> dict[str, Any]:
    fields: dict[str, Any] = {"check": run.run.check, "line": run.run.place.line, "verdict": run.verdict}
    if (outcome := run.outcome) is None:
        return fields | {"reason": run.reason}
    size = {"statement": outcome.statement, "size": outcome.size, "cases": outcome.cases}
    return fields | size | {"failing_case": outcome.failing_case}
