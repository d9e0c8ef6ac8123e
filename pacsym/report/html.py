"""Results as one HTML page that needs nothing else: no script, no font, no network."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from pacsym.checker.supports import library_blocks, support_of
from pacsym.checker.verdicts import Result, StepResult, Support, Verdict, status_of
from pacsym.errors import Place
from pacsym.language.document import Block, Document
from pacsym.notation.latex import RELATION_SIGNS
from pacsym.notes.convert.declarations import by_type
from pacsym.report import notes_wording, witness_plot, wording
from pacsym.report.mathml import latex_to_mathml, to_mathml
from pacsym.report.matrices import with_matrices
from pacsym.report.notes_page import NotesPage
from pacsym.terms.term import Term, var

MAX_PLOTS = 100

_SIGNS = {
    **{"proved": "✓", "checked": "✓", "cited": "§", "open": "?", "unread": "?"},
    **{"refuted": "✗", "undefined": "✗", "vacuous": "✗"},
    **{"follows": "↳", "suspect": "!", "given": "§", "quoted": "§", "not reached": "?", "in words": "?"},
    **{"flawed": "✗", "contradiction": "✓"},
}
_GROUPS = {
    "wrong": "False as stated",
    "hypotheses": "Need hypotheses",
    "open": "Neither proved nor refuted",
    "unread": "Not read",
}


class _Problem(NamedTuple):
    group: str
    anchor: str
    place: Place
    verdict: str
    text: str  # shown if it has no formula
    formula: Term | None = None


def render_html(results: Sequence[Result], documents: Sequence[Document] = ()) -> str:
    environment = Environment(
        loader=PackageLoader("pacsym.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: wording.printable(value) if type(value) is str else value,
    )
    template = environment.get_template("report.html")
    of_notes = list(filter(notes_wording.is_from_notes, results))
    has_notes = bool(of_notes) or any(document.displays for document in documents)
    notes = NotesPage(of_notes, documents) if has_notes else None
    helpers = {"wording": wording, "said": notes_wording, "frame": witness_plot, "signs": _SIGNS}
    helpers |= {"math": to_mathml, "typeset": latex_to_mathml, "matrices": with_matrices}
    return template.render(page=_Page(results, notes), notes=notes, **helpers)


class _Page:
    """What the template asks of the whole page, and of the results of .deriv files."""

    def __init__(self, every: Sequence[Result], notes: NotesPage | None) -> None:
        self.every = every
        self.results = results = [result for result in every if not notes_wording.is_from_notes(result)]
        self.anchors = {support_of(result.block): f"r{n}" for n, result in enumerate(results, 1)}
        used = dict.fromkeys(support for result in results for support in result.supports)
        if notes:
            used |= dict.fromkeys(lemma for row in notes.rows if row.step for lemma in notes.lemmas(row.step))
        library = {support_of(block): block for block in library_blocks().values()} if used else {}
        # What is used but is not among the results is listed at the end, so that every link leads somewhere.
        self.others = [(support, library.get(support)) for support in used if support not in self.anchors]
        self.anchors |= {support: f"l{n}" for n, (support, _) in enumerate(self.others, 1)}
        self.files = list(dict.fromkeys(PurePath(result.block.place.file).name for result in every))
        self._plots = 0

    @property
    def title(self) -> str:
        return wording.counted(len(self.files), "file") if len(self.files) > 3 else ", ".join(self.files)

    def anchor(self, subject: Result | Support) -> str:
        return self.anchors[subject if isinstance(subject, Support) else support_of(subject.block)]

    def named(self, name: str, beside: Result) -> Result | None:
        """The result of that name, from the same file if there are several."""
        found = [result for result in self.results if result.name == name]
        return min(found, key=lambda result: result.block.place.file != beside.block.place.file, default=None)

    @staticmethod
    def where(place: Place) -> str:
        """Without the folders, which mean nothing to whoever is sent the page."""
        return f"{PurePath(place.file).name}:{place.line}"

    def problems(self) -> list[tuple[str, str, list[_Problem]]]:
        groups: dict[str, list[_Problem]] = {key: [] for key in _GROUPS}
        for number, result in enumerate(self.results, 1):
            for problem in _problems(result, f"r{number}") if result.status != "passed" else ():
                groups[problem.group].append(problem)
        return [(key, _GROUPS[key], problems) for key, problems in groups.items() if problems]

    @staticmethod
    def rows(result: Result) -> Iterator[tuple[int, StepResult, Markup | None, Markup | None]]:
        """Each step with its number, the left side if it starts a chain, and the rest of its formula."""
        among = result.block.variables
        reached = None
        for number, checked in enumerate(result.steps, 1):
            step, formula = checked.step, checked.step.formula
            if formula is None or formula.op not in RELATION_SIGNS or not _is_in_chain(result, number - 1):
                yield number, checked, None, None if formula is None else to_mathml(formula, among)
                reached = None
                continue
            left, right = formula.args
            head = None if reached == (step.chain, left) else to_mathml(left, among)
            yield number, checked, head, to_mathml(right, among, after=RELATION_SIGNS[formula.op])
            reached = (step.chain, right)

    @staticmethod
    def symbol(name: str, block: Block) -> Markup:
        is_variable = any(variable.name == name for variable in block.variables)
        return to_mathml(var(name), block.variables) if is_variable else _Page.prose(name)

    @staticmethod
    def prose(text: str) -> Markup:
        """A sentence, with the named quantities in it typeset."""
        pieces = re.split("(⟦[^⟦⟧]*⟧)", wording.printable(text))
        return Markup().join(to_mathml(var(piece)) if n % 2 else piece for n, piece in enumerate(pieces))

    @staticmethod
    def declarations(block: Block) -> dict[str, list[Term]]:
        return by_type(variable for variable in block.variables if not variable.name.startswith("⟦"))

    @staticmethod
    def remarks(step: StepResult) -> list[str]:
        """The sentences about a step that the page does not typeset."""
        rest = replace(step.outcome, witness=None, tightest=None, stuck_on=None, suggestion=(), trace=None)
        return wording.evidence(rest)

    def plot(self, step: StepResult) -> witness_plot.Plot | None:
        witness = step.outcome.witness if step.verdict == "refuted" else None
        if not witness or not step.claim or self._plots >= MAX_PLOTS:
            return None
        self._plots += 1
        return witness_plot.plot_through(witness, step.claim)

    @staticmethod
    def status(result: Result, verdict: Verdict, step: StepResult | None = None) -> str:
        if result.kind == "erratum":
            return result.status
        return "hypotheses" if step and wording.kind_of_failure(step) == "hypotheses" else status_of(verdict)


def _is_in_chain(result: Result, position: int) -> bool:
    chain = result.steps[position].step.chain
    neighbours = result.steps[max(0, position - 1) : position + 2]
    return bool(chain) and sum(other.step.chain == chain for other in neighbours) > 1


def _problems(result: Result, anchor: str) -> list[_Problem]:
    """An erratum is meant to fail, so only a step that leaves it open is a problem."""
    is_erratum, found = result.kind == "erratum", []
    for number, checked in enumerate(result.steps, 1):
        status, step, group = status_of(checked.verdict), checked.step, wording.kind_of_failure(checked)
        if status == result.status == "open" if is_erratum else status != "passed":
            link = f"{anchor}-{number}"
            found.append(_Problem(group, link, step.place, checked.verdict, step.unread, step.formula))
    for run in (run for run in result.runs if run.verdict != "checked" and not is_erratum):
        group = "wrong" if run.verdict == "refuted" else "open"
        found.append(_Problem(group, anchor, run.run.place, run.verdict, wording.run_text(run)))
    group = "wrong" if result.status == "failed" else "open"
    return found or [_Problem(group, anchor, result.block.place, result.verdict, "; ".join(result.notes))]
