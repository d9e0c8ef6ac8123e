"""The options and exit codes that the commands share."""

from __future__ import annotations

import math
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from pacsym.checker.settings import Settings
from pacsym.cli.console import show
from pacsym.errors import InputError, Place
from pacsym.notes.options import SUFFIXES
from pacsym.outputs.destination import Destination
from pacsym.outputs.kinds import plot_kind

if TYPE_CHECKING:
    from pacsym.checker.verdicts import Status
    from pacsym.language.document import Document

PASSED, FAILED, BAD_INPUT, OPEN, INTERNAL_ERROR = range(5)
CLOSED_PIPE = 141  # what a shell reports for a program that SIGPIPE ended

# So that `-x <= 0` is an argument and not an option.
TAKES_A_FORMULA = {"ignore_unknown_options": True}


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"pacsym {version('pacsym')}")
        raise typer.Exit


Version = Annotated[
    bool, Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Integers = Annotated[
    list[str] | None,
    Option("--int", metavar="NAMES", help="Integer variables, such as m,d. The others are real."),
]
Assume = Annotated[
    list[str] | None, Option("--assume", metavar="REL", help="An assumption. May be repeated.")
]
Paths = Annotated[
    list[Path] | None,
    Argument(metavar="[PATH]...", help="Files or folders. With none, the shipped derivations."),
]
Jobs = Annotated[
    int | None, Option("--jobs", min=1, max=256, help="Worker processes. By default, one a core.")
]
Timeout = Annotated[float, Option("--timeout", metavar="SECONDS", help="A step that takes longer is open.")]
NoCache = Annotated[bool, Option("--no-cache", help="Neither read nor write cached certificates.")]
Force = Annotated[bool, Option("--force", help="Overwrite a file that would otherwise be kept.")]
Lemmas = Annotated[bool, Option("--lemmas", help="List what each proved step used.")]
Trace = Annotated[
    bool, Option("--trace", help="Show which tactics were tried, what each cost, and where they stuck.")
]
Encoding = Annotated[str, Option("--encoding", help="Of notes, such as latin-1.")]
Main = Annotated[Path | None, Option("--main", metavar="FILE", help="The book whose macros a chapter takes.")]
Plot = Annotated[Path | None, Option("--plot", metavar="OUT", help="Draw to a .png, .svg or .pdf file.")]
NoProse = Annotated[bool, Option("--no-prose", help="Take nothing from the prose of notes.")]


def integer_sorts(integers: Sequence[str] | None) -> dict[str, str]:
    """The sorts that `--int` declares."""
    return {name: "int" for names in integers or () for name in names.replace(",", " ").split()}


def exit_code(statuses: Iterable[Status]) -> int:
    seen = set(statuses)
    return FAILED if "failed" in seen else OPEN if "open" in seen else PASSED


def settings(jobs: int | None, timeout: float, no_cache: bool, trace: bool = False) -> Settings:
    if not 0 < timeout < math.inf:
        raise InputError("--timeout must be a positive number of seconds")
    # A certificate from the cache comes with no search to trace.
    return Settings(jobs=jobs, timeout=timeout, cache=not (no_cache or trace), keep_proofs=False, trace=trace)


def warn(documents: Iterable[Document]) -> None:
    warnings = (warning for document in documents for warning in document.warnings)
    show((f"warning: {place}: {text}" for place, text in warnings), sys.stderr)


def refuse_source_names(*outputs: Path | None) -> None:
    """A forgotten file name must not cost the user a source, as in `check --force --html a.deriv b.deriv`."""
    for output in outputs:
        if output and output.suffix.lower() in (".deriv", *SUFFIXES):
            raise InputError("this names a source, which is not to be overwritten", Place(str(output)))


def plot_destination(plot: Path | None, force: bool) -> Destination:
    return Destination([(plot, plot_kind(plot))] if plot else [], force)


def files_of(documents: Iterable[Document]) -> set[Path]:
    """Every file that was read for them."""
    files: set[Path] = set()
    waiting, seen = list(documents), set()
    while waiting:
        document = waiting.pop()
        if document.path not in seen:
            seen.add(document.path)
            names = {step.place.file for block in document.blocks for step in block.steps}
            names |= {given.place.file for block in document.blocks for given in block.assumptions}
            files |= {document.path, *document.files, *map(Path, names)}
            waiting += document.uses
    return files
