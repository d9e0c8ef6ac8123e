"""Saves claims with their proofs in one JSON file for `replay`. docs/certificates.md has the format."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pacsym.checker.supports import Dependencies, support_of
from pacsym.checker.verdicts import Result, StepResult, Support
from pacsym.errors import Place
from pacsym.kernel.storage import dump_proof, dump_terms
from pacsym.language.document import Assumption, Block, Step
from pacsym.terms.claim import LIBRARY_PREFIX, Claim
from pacsym.terms.term import FALSE, Term

FORMAT = "pacsym-certificates"
VERSION = 2
_Positions = Sequence[dict[str, int]]  # for each step, those of its lemmas among the saved results


def dump_certificates(results: Sequence[Result]) -> bytes:
    """The results that state formulas, except errata. A .deriv lemma must come before its use."""
    saver = _Saver(results)
    for result in results:
        if any(step.step.setting for step in result.steps):
            for step in result.steps:
                saver.save_step(step)
        elif result.kind != "erratum" and result.steps:
            saver.save_result(result)
    content = {"format": FORMAT, "version": VERSION, "results": saver.saved}
    return json.dumps(content, separators=(",", ":")).encode() + b"\n"


class _Saver:
    def __init__(self, results: Sequence[Result]) -> None:
        self.saved: list[dict[str, Any]] = []
        self._dependencies = Dependencies(results)
        self._holders = {id(step): result.block for result in results for step in result.steps}
        self._results: dict[Support, int] = {}
        self._steps: dict[int, int] = {}
        self._quoted: dict[tuple[Place, Claim], int] = {}

    def save_result(self, result: Result) -> None:
        lemmas = [{key: self._results[support] for key, support in _own_lemmas(s)} for s in result.steps]
        self._results[support_of(result.block)] = self._add(result.block, result.steps, lemmas)

    def save_step(self, checked: StepResult) -> int:
        """A step of notes has its own assumptions, and so is a result by itself. Its lemmas go first."""
        if id(checked) not in self._steps:
            lemmas = {key: self._lemma(checked, support) for key, support in _own_lemmas(checked)}
            # In a proof by contradiction, what is proved is that the hypotheses clash.
            step = Step("show", FALSE if checked.is_expected else checked.step.formula, checked.step.place)
            name = f"{self._holders[id(checked)].name}:{step.place.line}"
            taken = dict.fromkeys(f"line {premise.place.line}" for premise in checked.follows_from)
            source = f"takes without proof: {', '.join(taken)}" if taken else ""
            block = _block("theorem", name, step, checked.claim, source)
            self._steps[id(checked)] = self._add(block, [checked], [lemmas])
        return self._steps[id(checked)]

    def _lemma(self, checked: StepResult, support: Support) -> int:
        if support in self._results:
            return self._results[support]
        number = support.number
        if support.kind == "display":
            earlier = self._dependencies.step_at(support.place, number)
            assert earlier
            return self.save_step(earlier)
        assert checked.step.setting
        claim = next(e.general for e in checked.step.setting.earlier if e.general and e.numbers[0] == number)
        if (support.place, claim) not in self._quoted:
            step = Step("show", claim.goal, support.place)
            block = _block("cited", support.name, step, claim, f"line {support.place.line}")
            self._quoted[support.place, claim] = self._add(block, [None], [{}])
        return self._quoted[support.place, claim]

    def _add(self, block: Block, checked: Sequence[StepResult | None], lemmas: _Positions) -> int:
        self.saved.append(_dump_result(block, checked, lemmas))
        return len(self.saved) - 1


def _own_lemmas(checked: StepResult) -> list[tuple[str, Support]]:
    """Those of its proof that are not the library's."""
    used = zip(checked.outcome.lemmas, checked.supports, strict=True) if checked.outcome.proof else ()
    return [(key, support) for key, support in used if not key.startswith(LIBRARY_PREFIX)]


def _block(kind: str, name: str, step: Step, claim: Claim | None, source: str) -> Block:
    assumptions = tuple(Assumption(formula, step.place) for formula in claim.assumptions) if claim else ()
    return Block(kind, name, step.place, source, assumptions=assumptions, steps=(step,))


def _dump_result(block: Block, checked: Sequence[StepResult | None], lemmas: _Positions) -> dict[str, Any]:
    formulas: dict[Term, int] = {}

    def number(formula: Term) -> int:
        return formulas.setdefault(formula, len(formulas))

    def dump_step(step: Step, found: StepResult | None, positions: dict[str, int]) -> dict[str, Any]:
        fields: dict[str, Any] = {"keyword": step.keyword, "chain": step.chain, "line": step.place.line}
        fields["formula"] = None if step.formula is None else number(step.formula)
        if found is None or found.outcome.proof is None:
            return fields
        vacuous = found.verdict == "vacuous" and not found.is_expected
        return fields | {
            "vacuous": vacuous,
            "known": [] if vacuous else [number(fact) for fact in found.known],
            "lemmas": positions,
            "proof": dump_proof(found.outcome.proof),
        }

    return {
        "name": block.name,
        "cited": block.kind == "cited",
        "source": block.source,
        "file": Path(block.place.file).name,
        "assumptions": [number(assumption.formula) for assumption in block.assumptions],
        "steps": list(map(dump_step, block.steps, checked, lemmas)),
        "formulas": dump_terms(list(formulas)),
    }
