"""What the API gives back. These wrap the checker's own types, which are free to change."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from pacsym.api import display
from pacsym.checker import verdicts
from pacsym.checker.verdicts import Status, StepResult, Verdict
from pacsym.language.document import Document
from pacsym.report import notes_wording, wording
from pacsym.report.json import check_json, given_json, link_json, premises_json, suspect_json
from pacsym.report.notes_terminal import check_lines
from pacsym.report.tally import has_something_to_check, outcome_of
from pacsym.report.terminal import Style
from pacsym.terms.claim import LIBRARY_PREFIX
from pacsym.terms.term import Term
from pacsym.terms.types import INT, REAL


def as_sympy(term: Term, symbols: Mapping[Term, Any]) -> Any:
    from pacsym.notation.to_sympy import to_sympy

    return to_sympy(term, symbols)


class Answer:
    """The verdict on one claim or one step. It is true in an `if` only when that is `proved`."""

    def __init__(self, result: StepResult, symbols: Mapping[Term, Any]) -> None:
        self._result = result
        self._symbols = symbols

    @property
    def verdict(self) -> Verdict:
        return self._result.verdict

    @property
    def claim(self) -> Any:
        """The claim in SymPy, unevaluated. None for a step of notes that could not be read.

        Raises InputError if it holds a set, a map, a distribution or a member of a type.
        """
        formula = self._result.step.formula
        return formula and as_sympy(formula, self._symbols)

    @property
    def assumptions(self) -> tuple[Any, ...]:
        """In SymPy, with what the symbols assume of themselves."""
        claim = self._result.claim
        return tuple(as_sympy(formula, self._symbols) for formula in claim.assumptions) if claim else ()

    @property
    def witness(self) -> dict[str, str] | None:
        """Where a refuted claim is false, or an undefined one has no value: exact values, as in the JSON."""
        witness = self._result.outcome.witness
        return None if witness is None else dict(witness.values)

    @property
    def point(self) -> dict[Any, Any] | None:
        """The witness's numbers, vectors and matrices in SymPy, ready for `subs`."""
        claim, witness = self._result.claim, self._result.outcome.witness
        if claim is None or witness is None:
            return None
        fixed = [v for v in claim.variables if v.type in (INT, REAL) or v.type.name == "matrix"]
        values = {v: display.exact_value(witness.values[v.name]) for v in fixed if v.name in witness.values}
        return {
            as_sympy(v, self._symbols): as_sympy(value, {}).doit() for v, value in values.items() if value
        }

    @property
    def lemmas(self) -> tuple[str, ...]:
        """The names of the axioms and theorems that the proof uses."""
        return tuple(name.removeprefix(LIBRARY_PREFIX) for name in self._result.outcome.lemmas)

    @property
    def outcome(self) -> str:
        """The verdict, with `follows` set apart from `proved`, and `suspect` from `open`."""
        return outcome_of(self._result)

    @property
    def premises(self) -> tuple[dict[str, Any], ...]:
        """What the verdict on a step of notes took from the text or from custom, as in the JSON."""
        return tuple(premises_json(self._result))

    @property
    def suspect(self) -> dict[str, Any] | None:
        """A counterexample to an open step of notes as far as it was understood, as in the JSON."""
        return suspect_json(self._result.suspect) if self._result.suspect else None

    @property
    def line(self) -> int:
        """The line of the step in its file, or 0."""
        return self._result.step.place.line

    def __bool__(self) -> bool:
        return self.outcome == "proved"

    def __repr__(self) -> str:
        step, outcome = self._result.step, self._result.outcome
        details = notes_wording.caveats(self._result)
        details += [] if self._result.suspect else wording.evidence(outcome)
        details += wording.existence_notes(outcome)
        heading = f"{self.verdict}: {wording.step_text(step) or notes_wording.written(step)}"
        return "\n  ".join(map(wording.printable, [heading, *details]))

    def _repr_latex_(self) -> str:
        claim = self._result.claim
        return display.derivation(claim.assumptions if claim else (), [self._result])


class Result:
    """The verdict on one block of a file. It is true in an `if` only when its status is `passed`."""

    def __init__(self, result: verdicts.Result) -> None:
        self._result = result
        self.name: str = result.name
        self.kind: str = result.kind
        self.file: str = result.block.place.file
        self.line: int = result.block.place.line
        self.verdict: Verdict = result.verdict
        self.status: Status = result.status
        self.rests_on: tuple[str, ...] = result.rests_on
        self.unchecked_links: tuple[dict[str, Any], ...] = tuple(map(link_json, result.unchecked_links))
        self.steps: tuple[Answer, ...] = tuple(Answer(step, {}) for step in result.steps)
        self.given: tuple[dict[str, Any], ...] = tuple(given_json(result))
        self.theorem: str | None = result.block.theorem.name if result.block.theorem else None

    def __bool__(self) -> bool:
        return self.status == "passed"

    def __repr__(self) -> str:
        return wording.printable(f"{self.verdict}: {self.kind} {self.name}")

    def _repr_latex_(self) -> str:
        return display.results([self._result])


class Report:
    """The results of `check`. It is true in an `if` only when `pacsym check` would exit with 0."""

    def __init__(self, results: Sequence[verdicts.Result], documents: Sequence[Document]) -> None:
        self._results, self._documents = results, documents
        self.results: tuple[Result, ...] = tuple(map(Result, results))

    def result(self, name: str) -> Result:
        """The result of this name. Raises KeyError if there is none, or if several files have one."""
        found = [result for result in self.results if result.name == name]
        if len(found) != 1:
            raise KeyError(f"{len(found)} results are named '{name}'")
        return found[0]

    def to_json(self) -> dict[str, Any]:
        """What `pacsym check --json` prints, as a dictionary."""
        return check_json(self._results, self._documents)

    def __bool__(self) -> bool:
        return has_something_to_check(self._results) and all(self.results)

    def __repr__(self) -> str:
        return "\n".join(check_lines(self._results, self._documents, Style()))

    def _repr_latex_(self) -> str:
        return display.results(self._results)
