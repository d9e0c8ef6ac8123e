"""The options and exit codes that the commands share."""

from __future__ import annotations

import math
import sys
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from pacsym.checker.settings import DEFAULT_TIMEOUT, Settings
from pacsym.cli.console import show
from pacsym.errors import InputError, Place

if TYPE_CHECKING:
    from pacsym.checker.verdicts import Status
    from pacsym.language.document import Document
    from pacsym.outputs.destination import Destination

PASSED, FAILED, BAD_INPUT, OPEN, INTERNAL_ERROR = range(5)
INTERRUPTED, CLOSED_PIPE = 130, 141  # what a shell reports for a program that SIGINT or SIGPIPE ended

PATH = click.Path(path_type=Path)

# Kinds of option.
flag = partial(click.option, is_flag=True)
path_option = partial(click.option, type=PATH)
range_option = partial(click.option, metavar="<int range>")
encoding_option = partial(click.option, "--encoding", metavar="<str>", default="utf-8-sig")
timeout_option = partial(click.option, "--timeout", metavar="SECONDS", default=DEFAULT_TIMEOUT)

as_json = flag("--json", "as_json", help="Print JSON.")
integers = click.option(
    "--int",
    "integers",
    metavar="NAMES",
    multiple=True,
    help="Integer variables, such as m,d. The others are real.",
)
assume = click.option("--assume", metavar="REL", multiple=True, help="An assumption. May be repeated.")
paths = click.argument(
    "paths",
    type=PATH,
    nargs=-1,
    metavar="[PATH]...",
    help="Files or folders. With none, the shipped derivations.",
)
jobs = range_option("--jobs", type=click.IntRange(1, 256), help="Worker processes. By default, one a core.")
timeout = timeout_option(help="A step that takes longer is open.")
no_cache = flag("--no-cache", help="Neither read nor write cached certificates.")
force = flag("--force", help="Overwrite a file that would otherwise be kept.")
lemmas = flag("--lemmas", help="List what each proved step used.")
trace = flag("--trace", help="Show which tactics were tried, what each cost, and where they stuck.")
encoding = encoding_option(help="Of notes, such as latin-1.")
main = path_option("--main", metavar="FILE", help="The book whose macros a chapter takes.")
plot = path_option("--plot", metavar="OUT", help="Draw to a .png, .svg or .pdf file.")
no_prose = flag("--no-prose", help="Take nothing from the prose of notes.")


def integer_sorts(integers: Sequence[str]) -> dict[str, str]:
    """The sorts that `--int` declares."""
    return {name: "int" for names in integers for name in names.replace(",", " ").split()}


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
    from pacsym.notes.options import SUFFIXES

    for output in outputs:
        if output and output.suffix.lower() in (".deriv", *SUFFIXES):
            raise InputError("this names a source, which is not to be overwritten", Place(str(output)))


def plot_destination(plot: Path | None, force: bool) -> Destination:
    from pacsym.outputs.destination import Destination
    from pacsym.outputs.kinds import plot_kind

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
