"""Saves claims with their proofs in one JSON file, which `replay` reads. docs/checking.md has the format."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pacsym.checker.supports import Support, support_of
from pacsym.files import write_whole
from pacsym.kernel.storage import dump_proof, dump_terms
from pacsym.terms.claim import LIBRARY_PREFIX
from pacsym.terms.term import Term

if TYPE_CHECKING:
    from pacsym.checker.verdicts import Result, StepResult

FORMAT = "pacsym-certificates"
VERSION = 1


def save_certificates(path: Path, results: Sequence[Result]) -> None:
    """Write the results that state formulas, except errata. Each must come after the lemmas that it uses."""
    saved: list[dict[str, Any]] = []
    positions: dict[Support, int] = {}
    for result in results:
        if result.kind != "erratum" and result.steps:
            saved.append(_dump_result(result, positions))
            positions[support_of(result.block)] = len(saved) - 1
    content = {"format": FORMAT, "version": VERSION, "results": saved}
    write_whole(path, json.dumps(content, separators=(",", ":")).encode() + b"\n")


def _dump_result(result: Result, positions: dict[Support, int]) -> dict[str, Any]:
    block = result.block
    formulas: dict[Term, int] = {}

    def number(formula: Term) -> int:
        return formulas.setdefault(formula, len(formulas))

    def dump_step(checked: StepResult) -> dict[str, Any]:
        step, outcome = checked.step, checked.outcome
        fields: dict[str, Any] = {"keyword": step.keyword, "chain": step.chain, "line": step.place.line}
        fields["formula"] = None if step.formula is None else number(step.formula)
        if outcome.proof is None:
            return fields
        vacuous = outcome.verdict == "vacuous"
        used = zip(outcome.lemmas, checked.supports, strict=True)
        return fields | {
            "vacuous": vacuous,
            "known": [] if vacuous else [number(fact) for fact in checked.known],
            "lemmas": {key: positions[lemma] for key, lemma in used if not key.startswith(LIBRARY_PREFIX)},
            "proof": dump_proof(outcome.proof),
        }

    return {
        "name": block.name,
        "cited": block.kind == "cited",
        "source": block.source,
        "file": Path(block.place.file).name,
        "assumptions": [number(assumption.formula) for assumption in block.assumptions],
        "steps": [dump_step(step) for step in result.steps],
        "formulas": dump_terms(list(formulas)),
    }
