"""`pacsym check`."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import click
from click.exceptions import Exit

from pacsym.cli import options
from pacsym.cli.console import ProgressLine, use_colour
from pacsym.cli.usage import command
from pacsym.errors import InputError, Place
from pacsym.files import read_text
from pacsym.notes.options import Options
from pacsym.outputs.destination import Destination
from pacsym.outputs.kinds import CERTIFICATES, REPORT


@command()
@options.paths
@options.as_json
@options.path_option("--html", metavar="OUT", help="Write a report page.")
@options.path_option("--certificates", metavar="OUT", help="Save the proofs, for 'pacsym replay'.")
@options.force
@options.flag("--verbose", "-v", help="List every step of notes, with what it took from the text.")
@options.lemmas
@options.trace
@click.option(
    "--fail-on",
    metavar="OUTCOMES",
    multiple=True,
    help="Exit with 1 if a step has one of these, and else with 0: refuted, undefined, vacuous, "
    "mistake (those three), suspect, open, unread, follows; or never. Commas part them.",
)
@options.flag("--watch", help="Check again whenever a file is saved.")
@options.flag("--larger", help="Run finite checks at larger sizes.")
@options.main
@options.no_prose
@options.encoding
@options.jobs
@options.timeout
@options.no_cache
def check(
    paths: Sequence[Path],
    as_json: bool,
    html: Path | None,
    certificates: Path | None,
    force: bool,
    verbose: bool,
    lemmas: bool,
    trace: bool,
    fail_on: Sequence[str],
    watch: bool,
    larger: bool,
    main: Path | None,
    no_prose: bool,
    encoding: str,
    jobs: int | None,
    timeout: float,
    no_cache: bool,
) -> None:
    """Give a verdict on each step of .deriv files, and of LaTeX or Markdown notes."""
    from pacsym.checker.documents import check_with_used
    from pacsym.checker.listener import Listener
    from pacsym.checker.sources import read_documents
    from pacsym.checker.workers import Workers
    from pacsym.cli.watching import Watcher
    from pacsym.report.json import check_json
    from pacsym.report.news import News
    from pacsym.report.notes_terminal import check_lines
    from pacsym.report.tally import has_something_to_check, outcomes_found
    from pacsym.report.terminal import Style

    named = list(paths)
    failing = _failing_outcomes(fail_on) if fail_on else None
    settings = options.settings(jobs, timeout, no_cache, trace)
    settings = replace(settings, larger=larger, keep_proofs=bool(certificates))
    options.refuse_source_names(html, certificates)
    destination = Destination([(html, REPORT), (certificates, CERTIFICATES)], force, [*named, main])
    seen_files = {main} if main else set()
    watcher = Watcher(named, seen_files, set(filter(None, (html, certificates))))

    def check_once(workers: Workers) -> int:
        documents = read_documents(named, Options(encoding, main, not no_prose))
        seen_files.update(options.files_of(documents))
        destination.spare(seen_files)
        options.warn(documents)
        if watch:
            watcher.note_files_read()
        with ProgressLine("steps") as line:
            news = News(line.say, use_colour(sys.stderr))

            def progress(done: int, total: int, name: str) -> None:
                if watch:
                    watcher.stop_if_saved()
                line(done, total, f"{news.counts}  {name}".strip())

            results, with_used = check_with_used(documents, settings, workers, Listener(progress, news.hear))
        try:
            if as_json:
                print(json.dumps(check_json(results, documents), indent=2), flush=True)
            else:
                style = Style(_source_lines(encoding), verbose or trace, lemmas, use_colour())
                print("\n".join(check_lines(results, documents, style)), flush=True)
        finally:  # whoever stops reading, as `head` does, still wants the files
            files = {}
            if html:
                from pacsym.report.html import render_html

                files[html] = render_html(results, documents).encode(errors="replace")
            if certificates:
                from pacsym.checker.certificates import dump_certificates

                files[certificates] = dump_certificates(with_used)
            destination.write(files)
        is_empty = not has_something_to_check(results)
        if is_empty:
            print("nothing to check was found", file=sys.stderr)
        if failing is not None:
            return options.FAILED if failing & outcomes_found(results) else options.PASSED
        return options.OPEN if is_empty else options.exit_code(result.status for result in results)

    with Workers(settings.jobs) as workers:
        if watch:
            watcher.run(partial(check_once, workers))
        raise Exit(check_once(workers))


def _failing_outcomes(choices: Sequence[str]) -> set[str]:
    from pacsym.language.messages import did_you_mean
    from pacsym.report.tally import MISTAKES, OUTCOMES

    meanings = {outcome: {outcome} for outcome in OUTCOMES if outcome != "proved"}
    meanings |= {"mistake": set(MISTAKES), "never": set()}
    words = [word.strip() for choice in choices for word in choice.split(",")]
    for word in words:
        if word not in meanings:
            hint = did_you_mean(word, meanings) or f"choose among {', '.join(meanings)}"
            raise InputError(f"--fail-on does not know {word!r}", hint=hint)
    if "never" in words and set(words) != {"never"}:
        raise InputError("--fail-on never goes with no other choice")
    return set[str]().union(*[meanings[word] for word in words])


def _source_lines(encoding: str) -> Callable[[Place], str | None]:
    """Gives the line of the user's file at a place."""

    @cache
    def lines_of(file: str) -> list[str]:
        with suppress(InputError):
            if Path(file).is_file():  # a pipe cannot be read twice
                return read_text(Path(file), "utf-8-sig" if file.endswith(".deriv") else encoding).split("\n")
        return []

    return lambda place: next(iter(lines_of(place.file)[place.line - 1 : place.line]), None)
