"""`pacsym exam`."""

from __future__ import annotations

import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from pacsym.checker.settings import Settings
from pacsym.cli import options
from pacsym.cli.progress import progress_line
from pacsym.errors import InputError

if TYPE_CHECKING:
    from pacsym.exams.spec import Spec


def exam(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[PATH]...",
            help="Derivations to ask about, and at most one exam file (.toml). With none, the two lectures.",
        ),
    ] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="The same seed gives the same exam.")] = None,
    count: Annotated[
        int | None, typer.Option(metavar="N", help="Questions on a paper. The default is 10.")
    ] = None,
    form: Annotated[
        str | None,
        typer.Option("--format", metavar="FORMAT", help="pdf (the default), latex, moodle, qti or json."),
    ] = None,
    language: Annotated[
        str | None, typer.Option("--lang", metavar="LANG", help="en (the default) or fr.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option("-o", "--output", metavar="OUT", help="A file or a folder.")
    ] = None,
    students: Annotated[
        Path | None, typer.Option(metavar="ROSTER.csv", help="Make a paper for each student.")
    ] = None,
    variants: Annotated[
        int | None,
        typer.Option(metavar="N", help="Variants of each exercise. The default is 1, or 6 with a roster."),
    ] = None,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="The title of the exam.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Overwrite files that exist.")] = False,
    topics: Annotated[
        bool, typer.Option("--list-topics", help="List the topics and their kinds, and stop.")
    ] = False,
    encoding: Annotated[str, typer.Option(help="Of the roster, such as cp1252 or utf-16.")] = "utf-8-sig",
    jobs: options.Jobs = None,
    no_cache: options.NoCache = False,
) -> None:
    """Make exam papers whose keys are proved and whose wrong choices are refuted."""
    from pacsym.checker.sources import find_files
    from pacsym.exams.bank import make_bank
    from pacsym.exams.formats.data import exam_json
    from pacsym.exams.output import SUFFIXES, plan_files, refuse_to_lose, render
    from pacsym.exams.papers import DEFAULT_VARIANTS, deal
    from pacsym.exams.roster import read_roster
    from pacsym.exams.spec import one_of
    from pacsym.files import write_whole

    paths = paths or []
    spec = _spec(paths, seed=seed, count=count, language=language, variants=variants, title=title)
    if topics:
        return _list_topics(spec)
    implied = next((name for name, suffix in SUFFIXES.items() if out and out.suffix.lower() == suffix), "pdf")
    form = one_of(form or implied, SUFFIXES, "format")
    roster = read_roster(students, encoding) if students else []
    versions = range(1, spec.variants + 1) if spec.variants and spec.variants > 1 else ()
    stems = [student.file_stem for student in roster] or [f"version-{number}" for number in versions]
    targets = [] if form == "json" and out is None else plan_files(form, out, stems)
    inputs = [*paths, *find_files(spec.derivations), *([students] if students else [])]
    refuse_to_lose(targets, inputs, force)

    notes: list[str] = []
    wanted = spec.variants or (DEFAULT_VARIANTS if roster else 1)
    try:
        with progress_line("exercises") as progress:
            slots = make_bank(spec, wanted, Settings(jobs=jobs, cache=not no_cache), progress, notes.append)
    finally:
        for note in notes:
            print(f"note: {note}", file=sys.stderr)
    made = deal(spec, slots, roster)
    if not targets:
        sys.stdout.write(exam_json(made).decode())
        return
    with progress_line("files") as progress:
        files = render(made, form, targets, jobs, progress)
    refuse_to_lose(targets, inputs, force)  # a file may have appeared meanwhile
    for path, content in files.items():
        write_whole(path, content)

    written = (
        " and ".join(map(str, files))
        if len(files) <= 2
        else f"{len(files)} files in {targets[-1].path.parent}"
    )
    print(f"wrote {written}: {len(slots)} question{'s' * (len(slots) > 1)}", end="")
    if form in ("moodle", "qti"):
        print(f", {sum(len(slot.variants) for slot in slots)} with their variants" if wanted > 1 else "")
        if roster:
            print("note: the platform draws a variant for each student by itself", file=sys.stderr)
    else:
        print(f" on each of {len(made.papers)} papers" if len(made.papers) > 1 else "")


def _spec(paths: list[Path], **given: Any) -> Spec:
    """The exam file if there is one, with the command line taking precedence."""
    from pacsym.exams.spec import MAX_QUESTIONS, MAX_TITLE, MAX_VARIANTS, Spec, one_of, plain_text, read_spec
    from pacsym.exams.text import LANGUAGES

    files = [path for path in paths if path.suffix.lower() == ".toml"]
    if len(files) > 1:
        raise InputError(f"there are {len(files)} exam files", hint="give one .toml file")
    if roster := next((path for path in paths if path.suffix.lower() == ".csv"), None):
        raise InputError(f"{roster} is no derivation", hint="a roster goes after --students")
    given = {key: value for key, value in given.items() if value is not None}
    for key, most in (("count", MAX_QUESTIONS), ("variants", MAX_VARIANTS)):
        if not 1 <= given.get(key, 1) <= most:
            raise InputError(f"--{key} is {given[key]}, but it must be from 1 to {most}")
    one_of(given.get("language", "en"), LANGUAGES, "language")
    if "title" in given:
        given["title"] = plain_text(given["title"], "the title", MAX_TITLE)
    if derivations := tuple(path for path in paths if path not in files):
        given["derivations"] = derivations
    return replace(read_spec(files[0]) if files else Spec(), **given)


def _list_topics(spec: Spec) -> None:
    from pacsym.exams.bank import catalogue
    from pacsym.report.wording import printable

    found: dict[str, Counter[str]] = {}
    for kind, exercise in catalogue(spec):
        found.setdefault(exercise.topics[1], Counter())[kind] += 1
    for topic, kinds in sorted(found.items()):
        print(printable(f"{topic}: {', '.join(kinds)}"))
