"""`pacsym convert`."""

from __future__ import annotations

from pathlib import Path

import click

from pacsym.cli import options
from pacsym.cli.console import note
from pacsym.cli.usage import command
from pacsym.errors import InputError, Place
from pacsym.notes.options import SUFFIXES, Options
from pacsym.outputs.destination import Destination
from pacsym.outputs.kinds import DOCUMENT


@command()
@click.argument("path", type=options.PATH, metavar="FILE", help="Notes, or a .deriv file.")
@options.path_option("--output", "-o", metavar="OUT", help="Write here, not to standard output.")
@options.force
@options.main
@options.no_prose
@options.encoding
def convert(
    path: Path, output: Path | None, force: bool, main: Path | None, no_prose: bool, encoding: str
) -> None:
    """Turn the chains of LaTeX or Markdown notes into .deriv, or a .deriv file into LaTeX."""
    from pacsym.checker.sources import read_file
    from pacsym.notes.convert.to_deriv import to_deriv
    from pacsym.notes.convert.to_tex import reads_back, to_tex

    if path.suffix.lower() not in (*SUFFIXES, ".deriv"):
        hint = "give a .tex, .md, .qmd, .Rmd or .deriv file"
        raise InputError("cannot tell which way to convert it", Place(str(path)), hint)
    destination = Destination([(output, DOCUMENT)], force, [path, main])
    document = read_file(path, Options(encoding, main, not no_prose))
    destination.spare(options.files_of([document]))
    options.warn([document])
    if not document.blocks:
        raise InputError("nothing to convert was found", Place(str(path)))
    is_typeset = path.suffix.lower() == ".deriv"
    text = to_tex(document) if is_typeset else to_deriv(document)
    for step in (step for block in document.blocks for step in block.steps if step.unread):
        note(f"{step.place}: left as a comment: {step.unread}")
    for block in (block for block in document.blocks if is_typeset and block.steps and not reads_back(block)):
        note(f"{block.place}: {block.name} is typeset, but marked 'skip': its notation cannot be read back")
    if output:
        destination.write({output: text.encode(errors="replace")})
    else:
        print(text, end="")
