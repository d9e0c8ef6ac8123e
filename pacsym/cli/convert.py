"""`pacsym convert`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Annotated

import typer

from pacsym.cli import options
from pacsym.errors import InputError, Place
from pacsym.notes.options import SUFFIXES, Options
from pacsym.outputs.destination import Destination
from pacsym.outputs.kinds import DOCUMENT


def convert(
    path: Annotated[Path, typer.Argument(metavar="FILE", help="Notes, or a .deriv file.")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="OUT", help="Write here, not to standard output.")
    ] = None,
    force: options.Force = False,
    main: options.Main = None,
    no_prose: options.NoProse = False,
    encoding: options.Encoding = "utf-8-sig",
) -> None:
    """Turn the chains of LaTeX or Markdown notes into .deriv, or a .deriv file into LaTeX."""
    from pacsym.checker.sources import read_file
    from pacsym.notes.convert.to_deriv import to_deriv
    from pacsym.notes.convert.to_tex import to_tex
    from pacsym.report.wording import printable

    if path.suffix.lower() not in (*SUFFIXES, ".deriv"):
        raise InputError(
            "cannot tell which way to convert it",
            Place(str(path)),
            "give a .tex, .md, .qmd, .Rmd or .deriv file",
        )
    destination = Destination([(output, DOCUMENT)], force, [path, main])
    document = read_file(path, Options(encoding, main, not no_prose))
    destination.spare(options.files_of([document]))
    options.warn([document])
    if not document.blocks:
        raise InputError("nothing to convert was found", Place(str(path)))
    text = to_tex(document) if path.suffix.lower() == ".deriv" else to_deriv(document)
    for step in (step for block in document.blocks for step in block.steps if step.unread):
        print(f"note: {step.place}: left as a comment: {printable(step.unread)}", file=sys.stderr)
    if output:
        destination.write({output: text.encode(errors="replace")})
    else:
        print(text, end="")
