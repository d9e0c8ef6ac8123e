"""Which files an exam becomes. All are made in memory before the first is written."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from pacsym.checker.pool import GaveUp, in_order
from pacsym.checker.settings import Progress
from pacsym.errors import InputError, InternalError, Place
from pacsym.exams.assembly.papers import Exam
from pacsym.exams.formats.data import exam_json, index_csv
from pacsym.exams.formats.latex import latex
from pacsym.exams.formats.moodle import moodle, quiz_settings
from pacsym.exams.formats.pdf import pdf
from pacsym.exams.formats.qti import HIDDEN_RESULTS, qti
from pacsym.exams.output.leftovers import SHEETS, Leftovers, leftovers
from pacsym.outputs.kinds import DOCUMENT, Kind

SUFFIXES = {"pdf": ".pdf", "latex": ".tex", "moodle": ".xml", "qti": ".zip", "json": ".json"}
_WHOLE_EXAM = {"moodle": moodle, "qti": qti, "json": exam_json}
_SECONDS_A_QUESTION = 5  # a backstop on the typesetter


@dataclass(frozen=True)
class OutputFile:
    path: Path
    holds: str  # exam, paper, key or index
    papers: tuple[int, ...] = ()  # positions among the exam's papers; none for its only one

    @property
    def kind(self) -> Kind:
        return SHEETS[self.path.suffix.lower()] if self.holds in ("paper", "key") else DOCUMENT


@dataclass(frozen=True)
class FilePlan:
    targets: tuple[OutputFile, ...] = ()
    folder: Path | None = None  # if the papers are to have it to themselves

    def leftovers(self, force: bool) -> Leftovers:
        new = [target.path for target in self.targets]
        return leftovers(self.folder, new, force) if self.folder else Leftovers()


def plan_files(form: str, out: Path | None, stems: Sequence[str]) -> FilePlan:
    """`stems` names the papers, if there are several."""
    suffix = SUFFIXES[form]
    out = out or Path("exam" if stems and form not in _WHOLE_EXAM else "exam" + suffix)
    is_file = out.suffix.lower() == suffix and not out.is_dir()
    if not is_file and not out.is_dir() and out.suffix.lower() in SUFFIXES.values():
        raise InputError(
            f"the format {form} does not go in a {out.suffix} file", Place(str(out)), f"end it in {suffix}"
        )
    if form in _WHOLE_EXAM:
        return FilePlan((OutputFile(out / f"exam{suffix}" if out.is_dir() else out, "exam"),))
    if is_file:
        if stems and form == "latex":
            raise InputError("each paper needs a .tex file of its own", Place(str(out)), "name a folder")
        everyone, key = tuple(range(len(stems))), out.with_stem(f"{out.stem}-key")
        return FilePlan((OutputFile(out, "paper", everyone), OutputFile(key, "key", everyone)))
    if not stems:
        paper, key = out / f"exam{suffix}", out / f"exam-key{suffix}"
        return FilePlan((OutputFile(paper, "paper"), OutputFile(key, "key")), out)
    sheets = [
        OutputFile(out / f"{holds}s" / f"{stem}{suffix}", holds, (index,))
        for index, stem in enumerate(stems)
        for holds in ("paper", "key")
    ]
    return FilePlan((*sheets, OutputFile(out / "index.csv", "index")), out)


def advice(exam: Exam, form: str) -> list[str]:
    """What is left to do on the platform."""
    return quiz_settings(exam) if form == "moodle" else [HIDDEN_RESULTS] if form == "qti" else []


def render(
    exam: Exam, form: str, targets: Sequence[OutputFile], jobs: int | None, progress: Progress
) -> dict[Path, bytes]:
    if form != "pdf":
        return {target.path: _content(exam, form, target) for target in targets}
    made: dict[Path, bytes] = {}
    seconds = 60 + _SECONDS_A_QUESTION * len(exam.slots) * len(targets[0].papers)
    with closing(in_order(partial(_content, exam, form), targets, seconds, jobs)) as contents:
        for target, content in zip(targets, contents, strict=True):
            if isinstance(content, GaveUp):
                raise InternalError(f"{target.path} was not typeset: {content.reason}")
            made[target.path] = content
            progress(len(made), len(targets), target.path.name)
    return made


def _content(exam: Exam, form: str, target: OutputFile) -> bytes:
    if target.holds == "exam":
        return _WHOLE_EXAM[form](exam)
    if target.holds == "index":
        return index_csv(exam, SUFFIXES[form])
    papers, key = [exam.papers[index] for index in target.papers] or [exam.first], target.holds == "key"
    return pdf(exam, papers, key) if form == "pdf" else latex(exam, papers[0], key)
