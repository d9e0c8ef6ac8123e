"""What the report's template asks of the results of notes."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from markupsafe import Markup

from pacsym.checker.verdicts import Result, StepResult, Support, Witness
from pacsym.errors import Place
from pacsym.language.document import Block, Document
from pacsym.language.setting import Given, Theorem
from pacsym.report import notes_wording, wording
from pacsym.report.closing_lines import closing_line
from pacsym.report.mathml import latex_to_mathml
from pacsym.report.tally import MISTAKES, Concern, TheoremState, concern_of, is_statement, outcome_of, tally
from pacsym.terms.claim import Claim
from pacsym.terms.term import var


@dataclass(frozen=True)
class RelationRow:
    """One relation of a display."""

    anchor: str
    place: Place
    written: str
    shown: str  # without its left side, if the row before ends with that
    word: str  # its outcome, or `given`
    block: Block  # with the variables of this relation
    step: StepResult | None = None
    given: Given | None = None
    witness: Witness | None = None  # against a quoted statement

    @property
    def tone(self) -> str:
        if self.step is None:
            return "open" if self.witness else "plain"
        if self.concern == "mistake":
            return "failed"
        return "passed" if self.step.is_expected else _TONES.get(self.word, "plain")

    @property
    def concern(self) -> Concern | None:
        return concern_of(self.step) if self.step else "suspect" if self.witness else None


@dataclass(frozen=True)
class Passage:
    """The displays of one theorem, or those between two theorems."""

    anchor: str
    state: TheoremState | None
    displays: list[list[RelationRow]]

    @property
    def proof_starts(self) -> int | None:
        """The position of the first display after those of the statement."""
        if not self.state or not self.state.theorem.has_proof:
            return None
        stating = [
            n for n, rows in enumerate(self.displays) if any(r.step and is_statement(r.step) for r in rows)
        ]
        return stating[-1] + 1 if stating else None


_LISTS = {
    "mistake": ("wrong", "Mistakes", True),
    "suspect": ("open", "Suspects", True),
    "less likely": ("open", "Suspect, but less likely wrong", False),
    "lacks hypotheses": ("hypotheses", "True once usual hypotheses are stated", False),
}
_TONES = {"proved": "passed", "follows": "follows", "suspect": "open"}


class NotesPage:
    def __init__(self, results: Sequence[Result], documents: Sequence[Document]) -> None:
        self.results, self.tally = results, tally(results, documents)
        self.warnings = [warning for document in documents for warning in document.warnings]
        states = {state.theorem: state for state in self.tally.theorems}
        self.passages: list[Passage] = []
        self.theorems: dict[Theorem, Passage] = {}
        self.rows: list[RelationRow] = []
        for number, result in enumerate(results, 1):
            rows = list(_rows(result, f"d{number}"))
            self.rows += rows
            theorem = result.block.theorem
            self._passage(states.get(theorem) if theorem else None, rows[0]).displays.append(rows)
        self._anchors = {row.place: row.anchor for row in self.rows}

    def _passage(self, state: TheoremState | None, row: RelationRow) -> Passage:
        last = self.passages[-1] if self.passages else None
        if state and state.theorem in self.theorems:
            return self.theorems[state.theorem]
        if not state and last and not last.state and last.displays[0][0].place.file == row.place.file:
            return last
        self.passages.append(Passage(f"p{len(self.passages) + 1}", state, []))
        if state:
            self.theorems[state.theorem] = self.passages[-1]
        return self.passages[-1]

    def groups(self) -> list[tuple[str, str, bool, list[RelationRow]]]:
        """The lists to look at first, each with its class, its heading, and whether it starts unfolded."""
        groups = [(*head, [row for row in self.rows if row.concern == key]) for key, head in _LISTS.items()]
        return [group for group in groups if group[3]]

    closing_line = staticmethod(closing_line)

    def anchor_at(self, place: Place) -> str | None:
        return self._anchors.get(place)

    def lemmas(self, step: StepResult) -> list[Support]:
        """Those from outside the notes. The others are among its premises."""
        return [support for support in step.supports if support.place not in self._anchors]

    @staticmethod
    def tone(state: TheoremState) -> str:
        if state.gap and state.gap.outcome in MISTAKES:
            return "failed"
        return _TONES.get(state.state, "plain")

    @staticmethod
    def prose(text: str) -> Markup:
        """Words of the notes, with what is between dollars typeset."""
        pieces = re.split(r"(?<!\\)\$(.+?)(?<!\\)\$", wording.printable(text))
        return Markup().join(latex_to_mathml(p, inline=True) if n % 2 else p for n, p in enumerate(pieces))


def _rows(result: Result, anchor: str) -> Iterator[RelationRow]:
    doubtful, reached = dict(result.doubtful), None
    for number, item in enumerate(notes_wording.relations(result), 1):
        name, place = f"{anchor}-{number}", notes_wording.place_of(item)
        if isinstance(item, Given):
            witness = doubtful.get(item)
            block = _with_variables(result.block, item.claim, witness)
            word = "suspect" if witness else "given"
            yield RelationRow(name, place, item.written, item.written, word, block, None, item, witness)
            reached = None
            continue
        setting = item.step.setting
        assert setting
        is_link = bool(setting.left) and setting.written.startswith(setting.left)
        rest = setting.written.removeprefix(setting.left).strip()
        shown = rest if is_link and setting.left == reached else setting.written
        block = _with_variables(result.block, item.claim, item.suspect.witness if item.suspect else None)
        yield RelationRow(name, place, setting.written, shown, outcome_of(item), block, item)
        reached = rest.partition(" ")[2] if is_link else None


def _with_variables(block: Block, claim: Claim | None, witness: Witness | None) -> Block:
    """A suspect's witness also has the letters of what was only presumed."""
    variables = {name: var(name) for name in witness.values} if witness else {}
    variables |= {variable.name: variable for variable in claim.variables} if claim else {}
    return replace(block, variables=tuple(variables.values()))
