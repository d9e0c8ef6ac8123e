"""What results rest on: `pacsym rests-on` for one of them, and `pacsym axioms` for all."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.exceptions import Exit

from pacsym.cli import options
from pacsym.cli.console import ProgressLine, show
from pacsym.cli.usage import command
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


@command("rests-on")
@click.argument("theorem", metavar="THEOREM", help="The name of a result, or a theorem's label.")
@options.paths
@options.as_json
@options.main
@options.no_prose
@options.encoding
@options.jobs
@options.timeout
@options.no_cache
def rests_on(
    theorem: str,
    paths: Sequence[Path],
    as_json: bool,
    main: Path | None,
    no_prose: bool,
    encoding: str,
    jobs: int | None,
    timeout: float,
    no_cache: bool,
) -> None:
    """List all that a theorem depends on: cited and checked results, lemmas and axioms."""
    from pacsym.checker.documents import trace
    from pacsym.checker.naming import result_named
    from pacsym.checker.sources import read_documents
    from pacsym.report.json import link_json, support_json
    from pacsym.report.notes_wording import result_word
    from pacsym.report.wording import link_text, result_existence_notes

    settings = replace(options.settings(jobs, timeout, no_cache), suggest=False)
    documents = read_documents(paths, Options(encoding, main, not no_prose))
    block = result_named(theorem, documents)
    with ProgressLine("steps") as progress:
        result, supports, failed = trace(block, documents, settings, progress)
    code = options.exit_code(other.status for other in (result, *failed))

    if as_json:
        fields = {"name": theorem, "verdict": result.verdict, "assumes_means": result.assumes_means}
        fields["supports"] = list(map(support_json, supports))
        fields["unchecked_links"] = list(map(link_json, result.unchecked_links))
        print(json.dumps(fields, indent=2))
        raise Exit(code)
    word = result_word(result)
    heading = f"{theorem} follows from unproved lines" if word == "follows" else f"{theorem} is {word}"
    lines = [heading, *result.notes, *result_existence_notes(result)]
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
    show(lines)
    raise Exit(code)


@command()
@options.as_json
def axioms(as_json: bool) -> None:
    """List the facts that the kernel takes without proof."""
    from pacsym.checker.supports import library_blocks
    from pacsym.report.wording import counted

    listed = [_axiom_json(block) for block in library_blocks().values() if block.kind == "axiom"]
    if as_json:
        print(json.dumps({"axioms": listed}, indent=2))
        return
    for axiom in listed:
        lines = [f"let {'; '.join(axiom['let'])}"] if axiom["let"] else []
        lines += [f"{keyword} {text}" for keyword in ("define", "assume", "show") for text in axiom[keyword]]
        print(f"axiom {axiom['name']}", *lines, sep="\n  ", end="\n\n")
    print(counted(len(listed), "axiom"))


def _axiom_json(block: Block) -> dict[str, Any]:
    from pacsym.notation.text import to_text
    from pacsym.notes.convert.declarations import recover_definitions
    from pacsym.report.wording import declarations

    assumed = [assumption.formula for assumption in block.assumptions]
    definitions, formulas = recover_definitions([*assumed, *(s.formula for s in block.steps if s.formula)])
    texts = list(map(to_text, formulas))
    return {
        "name": block.name,
        "let": declarations(block.variables),
        "define": [line.removeprefix("define ") for line in definitions],
        "assume": texts[: len(assumed)],
        "show": texts[len(assumed) :],
    }
