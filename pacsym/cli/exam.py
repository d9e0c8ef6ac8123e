"""`pacsym exam`."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click

from pacsym.checker.settings import Settings
from pacsym.cli import options
from pacsym.cli.console import ProgressLine, note, show
from pacsym.cli.usage import command


@command()
@click.argument(
    "paths",
    type=options.PATH,
    nargs=-1,
    metavar="[PATH]...",
    help="Derivations to ask about, and at most one exam file (.toml). With none, the courses.",
)
@click.option("--seed", type=int, metavar="N", help="The same seed gives the same exam.")
@click.option("--count", type=int, metavar="N", help="Questions on a paper. The default is 10.")
@click.option("--format", "form", metavar="FORMAT", help="pdf (the default), latex, moodle, qti or json.")
@click.option("--lang", "language", metavar="LANG", help="en (the default) or fr.")
@options.path_option("-o", "--output", "out", metavar="OUT", help="A file or a folder.")
@options.path_option("--students", metavar="ROSTER.csv", help="Make a paper for each student.")
@click.option(
    "--variants",
    type=int,
    metavar="N",
    help="Variants of each exercise. The default is 1, or 6 with a roster.",
)
@click.option("--title", metavar="TEXT", help="The title of the exam.")
@options.flag("--force", help="Replace an earlier exam, or files of the same names.")
@options.flag("--list-topics", "topics", help="List the topics and their kinds, and stop.")
@options.encoding_option(help="Of the roster, such as cp1252 or utf-16.")
@options.jobs
@options.no_cache
def exam(
    paths: Sequence[Path],
    seed: int | None,
    count: int | None,
    form: str | None,
    language: str | None,
    out: Path | None,
    students: Path | None,
    variants: int | None,
    title: str | None,
    force: bool,
    topics: bool,
    encoding: str,
    jobs: int | None,
    no_cache: bool,
) -> None:
    """Make exam papers whose keys are proved and whose wrong choices are refuted."""
    from pacsym.checker.sources import find_files
    from pacsym.exams.assembly.bank import catalogue, derivations_of, make_bank
    from pacsym.exams.assembly.papers import DEFAULT_VARIANTS, deal
    from pacsym.exams.formats.data import exam_json
    from pacsym.exams.inputs.roster import read_roster
    from pacsym.exams.inputs.seeds import own_seed
    from pacsym.exams.inputs.spec import one_of, spec_from
    from pacsym.exams.output.files import SUFFIXES, FilePlan, advice, plan_files, render
    from pacsym.exams.output.glyphs import derived_texts, given_texts, require_glyphs
    from pacsym.outputs.destination import Destination

    spec = spec_from(paths, seed=seed, count=count, language=language, variants=variants, title=title)
    if topics:
        kinds: dict[str, dict[str, None]] = {}
        for kind, exercise in catalogue(spec, derivations_of(spec)):
            kinds.setdefault(exercise.topics[1], {})[kind] = None
        return show(f"{topic}: {', '.join(kinds[topic])}" for topic in sorted(kinds))
    implied = next((name for name, suffix in SUFFIXES.items() if out and out.suffix.lower() == suffix), "pdf")
    form = one_of(form or implied, SUFFIXES, "format")
    roster = read_roster(students, encoding) if students else []
    stems = [student.file_stem for student in roster] or [f"version-{number}" for number in spec.versions]
    plan = FilePlan() if form == "json" and out is None else plan_files(form, out, stems)
    inputs = [*paths, *find_files(spec.derivations), students]
    destination = Destination([(target.path, target.kind) for target in plan.targets], force, inputs)
    plan.leftovers(force)
    require_glyphs(form, given_texts(spec, roster), note)
    documents = derivations_of(spec)
    destination.spare(options.files_of(documents))
    if spec.seed is None:
        spec = replace(spec, seed=own_seed())
        note(f"to make this exam on another computer, pass --seed {spec.seed}")

    notes: list[str] = []
    wanted = spec.variants or (DEFAULT_VARIANTS if roster else 1)
    settings = Settings(jobs=jobs, cache=not no_cache)
    try:
        with ProgressLine("exercises") as progress:
            slots = make_bank(spec, wanted, settings, progress, notes.append, documents)
    finally:
        for text in notes:
            note(text)
    made = deal(spec, slots, roster)
    if not plan.targets:
        sys.stdout.write(exam_json(made).decode())
        return
    require_glyphs(form, derived_texts(slots), note)
    with ProgressLine("files") as progress:
        files = render(made, form, plan.targets, jobs, progress)
    earlier = plan.leftovers(force)  # the folder may have changed meanwhile
    destination.write(files, earlier.stale)

    folder = plan.targets[-1].path.parent
    written = " and ".join(map(str, files)) if len(files) <= 2 else f"{len(files)} files in {folder}"
    print(f"wrote {written}: {len(slots)} question{'s' * (len(slots) > 1)}", end="")
    if form in ("moodle", "qti"):
        print(f", {sum(len(slot.variants) for slot in slots)} with their variants" if wanted > 1 else "")
        if roster:
            note("the platform draws a variant for each student by itself")
    else:
        print(f" on each of {len(made.papers)} papers" if len(made.papers) > 1 else "")
    if earlier.stale:
        print(f"removed {len(earlier.stale)} file{'s' * (len(earlier.stale) > 1)} of the earlier exam")
    if earlier.compiled:
        kept = ", ".join(map(str, earlier.compiled[:3])) + ", ..." * (len(earlier.compiled) > 3)
        note(f"compile the new sources, since these are still of the earlier exam: {kept}")
    if lines := advice(made, form):
        note(*lines)
