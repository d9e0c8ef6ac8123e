"""`pacsym rests-on`."""

from __future__ import annotations

import json
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from pacsym.checker.settings import DEFAULT_TIMEOUT
from pacsym.cli import options
from pacsym.cli.progress import progress_line
from pacsym.errors import InputError
from pacsym.notes.options import Options

if TYPE_CHECKING:
    from pacsym.language.document import Block

_HEADINGS = {
    "cited": "Cited",
    "checked": "Checked up to a size",
    "display": "Earlier displays",
    "theorem": "Proved lemmas",
    "axiom": "Axioms",
}


def rests_on(
    theorem: Annotated[
        str, typer.Argument(metavar="THEOREM", help="The name of a result, or a theorem's label.")
    ],
    paths: options.Paths = None,
    as_json: options.Json = False,
    main: options.Main = None,
    no_prose: options.NoProse = False,
    encoding: options.Encoding = "utf-8-sig",
    jobs: options.Jobs = None,
    timeout: options.Timeout = DEFAULT_TIMEOUT,
    no_cache: options.NoCache = False,
) -> None:
    """List all that a theorem depends on: cited and checked results, lemmas and axioms."""
    from pacsym.checker.documents import trace
    from pacsym.checker.plan import unknown_name
    from pacsym.checker.sources import read_documents
    from pacsym.errors import NOWHERE
    from pacsym.report.json import link_json, support_json
    from pacsym.report.notes_wording import result_word
    from pacsym.report.wording import MEANS_NOTE, link_text, printable

    settings = replace(options.settings(jobs, timeout, no_cache), suggest=False)
    documents = read_documents(paths or [], Options(encoding, main, not no_prose))
    blocks = [block for document in documents for block in document.blocks if block.kind != "axiom"]
    named = [block for block in blocks if block.name == theorem]
    named = named or [block for block in blocks if _states(block, theorem)]
    if not named:
        names = [block.name for block in blocks]
        raise unknown_name("result", theorem, names, NOWHERE, "give the file that holds it, after the name")
    if len(named) > 1:
        places = ", ".join(str(block.place) for block in named)
        raise InputError(f"several results are named '{theorem}' ({places})", hint="give one file")
    with progress_line("steps") as progress:
        result, supports, failed = trace(named[0], documents, settings, progress)
    code = options.exit_code(other.status for other in (result, *failed))

    if as_json:
        fields = {"name": theorem, "verdict": result.verdict, "assumes_means": result.assumes_means}
        behind = {
            "supports": list(map(support_json, supports)),
            "unchecked_links": list(map(link_json, result.unchecked_links)),
        }
        print(json.dumps(fields | behind, indent=2))
        raise typer.Exit(code)
    word = result_word(result)
    heading = f"{theorem} follows from unproved lines" if word == "follows" else f"{theorem} is {word}"
    lines = [heading, *result.notes, *[MEANS_NOTE] * result.assumes_means]
    lines += [f"it depends on {other.name}, which is {other.verdict}" for other in failed]
    lines += ["Unchecked links:"] * bool(result.unchecked_links)
    lines += [f"  {a.place.file}:{a.place.line}  {link_text(a)}" for a in result.unchecked_links]
    for kind, heading in _HEADINGS.items():
        if group := sorted((s for s in supports if s.kind == kind), key=lambda support: support.name):
            lines.append(f"{heading}:")
            width = max(len(support.name) for support in group)
            lines += [f"  {s.name:{width}}  {s.source or f'{s.place.file}:{s.place.line}'}" for s in group]
    if not supports:
        lines.append("It uses no other result.")
    print("\n".join(map(printable, lines)))
    raise typer.Exit(code)


def _states(block: Block, theorem: str) -> bool:
    """Whether it is a display of the statement of that theorem of some notes."""
    if block.theorem is None or block.theorem.name != theorem:
        return False
    if not block.theorem.has_proof:
        return any(given.role == "statement" for given in block.given)
    return any(step.setting and step.setting.is_statement for step in block.steps)
