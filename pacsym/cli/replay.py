"""`pacsym replay`."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from pacsym.cli import options

if TYPE_CHECKING:
    from pacsym.checker.replay import Replayed
    from pacsym.terms.term import Term


def replay(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="From 'check --certificates'.")],
    smtlib: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write each arithmetic leaf as an SMT-LIB script.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Check saved proofs with the kernel, and print what they prove."""
    from pacsym.checker.replay import replay as replay_file
    from pacsym.report.wording import counted, printable

    results = replay_file(file)
    counts = Counter(result.finding for result in results)
    written = _write_leaves(results, smtlib) if smtlib else 0
    if as_json:
        print(json.dumps({"results": [_as_json(result) for result in results]}, indent=2))
    else:
        for result in results:
            print("\n".join(map(printable, _as_lines(result))))
        tally = ", ".join(f"{count} {finding}" for finding, count in counts.items())
        print(counted(len(results), "result") + (f": {tally}" if tally else ""))
        if smtlib:
            print(f"{counted(written, 'SMT-LIB script')} in {smtlib}, each of which should be unsat")
    if counts["rejected"] or counts["vacuous"]:
        raise typer.Exit(options.FAILED)
    raise typer.Exit(options.OPEN if counts["open"] or not results else options.PASSED)


def _write_leaves(results: Sequence[Replayed], folder: Path) -> int:
    from pacsym.files import write_whole
    from pacsym.kernel.smtlib import leaf_scripts

    written = 0
    for number, result in enumerate(results, 1):
        for position, step in enumerate(result.steps, 1):
            for leaf, script in enumerate([] if step.proof is None else leaf_scripts(step.proof), 1):
                write_whole(folder / f"result{number}-step{position}-leaf{leaf}.smt2", script.encode())
                written += 1
    return written


def _as_json(result: Replayed) -> dict[str, Any]:
    from pacsym.language.hiding import unmistakable
    from pacsym.report.wording import declaration
    from pacsym.terms.printer import to_text
    from pacsym.terms.term import free_variables

    shown = unmistakable(_formulas(result))

    def text(formula: Term | None) -> str:
        return "" if formula is None else to_text(shown[formula])

    return {
        "name": result.block.name,
        "verdict": result.finding,
        "rests_on": list(result.rests_on),
        "assumes_means": any(step.assumes_means for step in result.steps),
        "let": [declaration(variable) for variable in free_variables(*shown.values())],
        "assume": [text(assumption.formula) for assumption in result.block.assumptions],
        "steps": [
            {
                "line": s.step.place.line,
                "text": text(s.step.formula),
                "verdict": s.finding,
                "reason": s.reason,
            }
            for s in result.steps
        ],
    }


def _formulas(result: Replayed) -> list[Term]:
    stated = [assumption.formula for assumption in result.block.assumptions]
    return stated + [step.formula for step in result.block.steps if step.formula is not None]


def _as_lines(result: Replayed) -> Iterator[str]:
    from pacsym.report.wording import MEANS_NOTE

    fields = _as_json(result)
    yield f"{result.finding} {result.block.name}" + (
        f" ({result.block.source})" if result.block.source else ""
    )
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
        yield f"  {MEANS_NOTE}"
