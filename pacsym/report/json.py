"""Results as JSON values. The keys are public: docs/checking.md lists them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from pacsym.checker.verdicts import Outcome, Result, RunResult, StepResult, Support, Suspect, Witness
from pacsym.errors import Place
from pacsym.language.document import Assumption, Document
from pacsym.notation.text import to_text
from pacsym.report import wording
from pacsym.report.closing_lines import closing_line
from pacsym.report.notes_wording import distinct_doubts
from pacsym.report.tally import TheoremState, outcome_of, tally
from pacsym.report.trace import trace_json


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
        "trace": outcome.trace and trace_json(outcome.trace),
    }
    fields = {"verdict": outcome.verdict, "witness": witness.values if witness else None}
    tried = {"points_tried": outcome.points_tried} if outcome.verdict == "open" else {}
    return fields | tried | _telling(extras) | (_witness_json(witness) if witness else {})


def _telling(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value}


def _witness_json(witness: Witness) -> dict[str, Any]:
    part = witness.undefined_part
    sides: dict[str, Any] = {"left": witness.left, "right": witness.right, "table": list(witness.table)}
    sides |= {"matrix": witness.matrix and {"of": to_text(witness.matrix[0]), "value": witness.matrix[1]}}
    return {"witness": witness.values} | _telling(sides | {"undefined_part": part and to_text(part)})


def _at(place: Place) -> dict[str, Any]:
    return {"file": place.file, "line": place.line}


def support_json(support: Support) -> dict[str, Any]:
    return {"name": support.name, "kind": support.kind, **_at(support.place), "source": support.source}


def link_json(link: Assumption) -> dict[str, Any]:
    return {**_at(link.place), "text": to_text(link.formula), "from": list(link.modelled_on)}


def check_json(results: Sequence[Result], documents: Sequence[Document] = ()) -> dict[str, Any]:
    counts, found = wording.result_counts(results), tally(results, documents)
    summary = {
        **{key: counts[key] for key in ("proved", "checked", "cited", "errata", "open", "failed")},
        "unchecked_links": len(wording.unchecked_links(results)),
        "steps": found.steps,
        "givens": found.givens,
        "displays": asdict(found.displays),
        "theorems": list(map(_theorem_json, found.theorems)),
    }
    warnings = [{**_at(place), "text": text} for document in documents for place, text in document.warnings]
    return {"results": list(map(_result_json, results)), "summary": summary, "warnings": warnings}


def _theorem_json(found: TheoremState) -> dict[str, Any]:
    theorem, gap = found.theorem, found.gap
    return {
        "name": theorem.name,
        "heading": theorem.heading,
        **_at(theorem.place),
        "state": found.state,
        "reached": found.state in ("proved", "follows"),
        "gap": gap and {**_at(gap.place), "outcome": gap.outcome},
    }


def _result_json(result: Result) -> dict[str, Any]:
    return {
        "name": result.name,
        "kind": result.kind,
        **_at(result.block.place),
        "source": result.block.source,
        "verdict": result.verdict,
        "status": result.status,
        "rests_on": list(result.rests_on),
        "unchecked_links": list(map(link_json, result.unchecked_links)),
        "assumes_means": result.assumes_means,
        "repairs": list(result.block.repairs),
        "notes": list(result.notes),
        "steps": [_step_json(step) for step in result.steps],
        "given": given_json(result),
        "theorem": result.block.theorem and result.block.theorem.name,
        "runs": [_run_json(run) for run in result.runs],
    }


def given_json(result: Result) -> list[dict[str, Any]]:
    doubtful = {given: {"suspect": _witness_json(witness)} for given, witness in result.doubtful}
    return [
        {**_at(given.place), "text": given.written, "role": given.role, **doubtful.get(given, {})}
        for given in result.block.given
    ]


def _step_json(checked: StepResult) -> dict[str, Any]:
    step = checked.step
    fields = {**_at(step.place), "column": step.place.column, "text": wording.step_text(step)}
    extras = {
        "written": step.setting and step.setting.written,
        "notes": list(step.notes),
        "paste": wording.lines_to_paste(checked),
        "closing_line": (line := closing_line(checked)) and line._asdict(),
        "suspect": checked.suspect and suspect_json(checked.suspect),
        "expected": checked.is_expected,
    }
    taken = {"outcome": outcome_of(checked), "premises": premises_json(checked)}
    return fields | outcome_json(checked.outcome, checked.supports) | taken | _telling(extras)


def premises_json(step: StepResult) -> list[dict[str, Any]]:
    """One sentence may grant several things, and is listed once."""
    premises = {(p.place.file, p.place.line, p.text, p.role, p.proved): p for p in step.premises}
    return [{**_at(p.place), "text": p.text, "role": p.role, "proved": p.proved} for p in premises.values()]


def suspect_json(suspect: Suspect) -> dict[str, Any]:
    doubts = [{**_at(doubt.place), "text": doubt.text} for doubt in distinct_doubts(suspect)]
    found = _witness_json(suspect.witness) if suspect.witness else {"witness": {}}
    return found | {"doubts": doubts, "likely": suspect.is_likely}


def _run_json(run: RunResult) -> dict[str, Any]:
    fields: dict[str, Any] = {"check": run.run.check, "line": run.run.place.line, "verdict": run.verdict}
    if (outcome := run.outcome) is None:
        return fields | {"reason": run.reason}
    size = {"statement": outcome.statement, "size": outcome.size, "cases": outcome.cases}
    return fields | size | {"failing_case": outcome.failing_case}
