"""`pacsym replay`."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.exceptions import Exit

from pacsym.cli import options
from pacsym.cli.console import show
from pacsym.cli.usage import command
from pacsym.outputs.destination import Destination, content_of
from pacsym.outputs.kinds import SMTLIB

if TYPE_CHECKING:
    from pacsym.checker.replay import Replayed
    from pacsym.terms.term import Term

_LEAF = re.compile(r"result\d+-step\d+-leaf\d+\.smt2")


@command()
@click.argument("file", type=options.PATH, metavar="FILE", help="From 'check --certificates'.")
@options.path_option("--smtlib", metavar="DIR", help="Write each arithmetic leaf as an SMT-LIB script.")
@options.force
@options.as_json
def replay(file: Path, smtlib: Path | None, force: bool, as_json: bool) -> None:
    """Check saved proofs with the kernel, and print what they prove."""
    from pacsym.checker.replay import replay as replay_file
    from pacsym.report.wording import counted

    if smtlib:
        _earlier_leaves(smtlib, force)  # to refuse before the work
    results = replay_file(file)
    counts = Counter(result.finding for result in results)
    written = _write_leaves(results, file, smtlib, force) if smtlib else 0
    if as_json:
        print(json.dumps({"results": [_as_json(result) for result in results]}, indent=2))
    else:
        for result in results:
            show(_as_lines(result))
        tally = ", ".join(f"{count} {finding}" for finding, count in counts.items())
        print(counted(len(results), "result") + (f": {tally}" if tally else ""))
        if smtlib:
            print(f"{counted(written, 'SMT-LIB script')} in {smtlib}, each of which should be unsat")
    if counts["rejected"] or counts["vacuous"]:
        raise Exit(options.FAILED)
    raise Exit(options.OPEN if counts["open"] or not results else options.PASSED)


def _earlier_leaves(folder: Path, force: bool) -> list[Path]:
    """The scripts of the last run. Left beside the new ones, they would pass for leaves of these proofs."""
    named = [path for path in sorted(folder.glob("*.smt2")) if _LEAF.fullmatch(path.name)]
    # The number of leaves is not known yet, so any file with such a name, and the first, may be replaced.
    Destination([(path, SMTLIB) for path in named or [folder / _leaf_name(1, 1, 1)]], force)
    return [path for path in named if SMTLIB.is_as_written(content_of(path))]


def _leaf_name(result: int, step: int, leaf: int) -> str:
    return f"result{result}-step{step}-leaf{leaf}.smt2"


def _write_leaves(results: Sequence[Replayed], source: Path, folder: Path, force: bool) -> int:
    from pacsym.kernel.arithmetic import leaf_scripts

    scripts = {
        folder / _leaf_name(number, position, leaf): script.encode()
        for number, result in enumerate(results, 1)
        for position, step in enumerate(result.steps, 1)
        for leaf, script in enumerate([] if step.proof is None else leaf_scripts(step.proof), 1)
    }
    stale = [path for path in _earlier_leaves(folder, force) if path not in scripts]
    Destination([(path, SMTLIB) for path in scripts], force, [source]).write(scripts, stale)
    return len(scripts)


def _as_json(result: Replayed) -> dict[str, Any]:
    from pacsym.language.shadowing import unmistakable
    from pacsym.notation.text import to_text
    from pacsym.report.wording import declarations
    from pacsym.terms.term import free_variables

    stated = [line.formula for line in result.block.assumptions]
    shown = unmistakable(stated + [step.formula for step in result.block.steps if step.formula])

    def text(formula: Term | None) -> str:
        return "" if formula is None else to_text(shown[formula])

    steps = [
        {"line": s.step.place.line, "text": text(s.step.formula), "verdict": s.finding, "reason": s.reason}
        for s in result.steps
    ]
    return {
        "name": result.block.name,
        "verdict": result.finding,
        "rests_on": list(result.rests_on),
        "assumes_means": any(step.assumes_means for step in result.steps),
        "let": declarations(free_variables(*shown.values())),
        "assume": list(map(text, stated)),
        "steps": steps,
    }


def _as_lines(result: Replayed) -> Iterator[str]:
    from pacsym.report.wording import granted_by

    fields = _as_json(result)
    source = f" ({result.block.source})" if result.block.source else ""
    yield f"{result.finding} {result.block.name}{source}"
    if fields["let"]:
        yield f"  let {'; '.join(fields['let'])}"
    yield from (f"  assume {assumption}" for assumption in fields["assume"])
    for step in fields["steps"]:
        yield f"  {step['verdict']}: {step['text']}"
        if step["reason"]:
            yield f"    {step['reason']}"
    if result.rests_on:
        yield f"  rests on {', '.join(result.rests_on)} (cited)"
    if fields["assumes_means"]:
        proved = [step.step.formula for step in result.steps if step.assumes_means and step.step.formula]
        stated = [line.formula for line in result.block.assumptions]
        yield from (f"  {note}" for note in granted_by(stated + proved))
