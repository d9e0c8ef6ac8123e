"""`pacsym prove`."""

from __future__ import annotations

import json
import sys
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click
from click.exceptions import Exit

from pacsym.checker.settings import Settings
from pacsym.cli import options
from pacsym.cli.console import ProgressLine, note, show, use_colour
from pacsym.cli.usage import command
from pacsym.errors import NOWHERE, InputError

if TYPE_CHECKING:
    from pacsym.checker.verdicts import Outcome, Support
    from pacsym.outputs.destination import Destination
    from pacsym.terms.claim import Claim, Hint
    from pacsym.terms.term import Term


@command(takes_a_formula=True)
@click.argument("claim", required=False, metavar="[CLAIM]", help="Such as '1 + x <= exp(x)'.")
@options.integers
@click.option(
    "--let",
    "lets",
    metavar="DECL",
    multiple=True,
    help="Such as 'T : type' or 'H : set(T)'. May be repeated.",
)
@options.assume
@click.option(
    "--by", metavar="HINTS", default="", show_default=False, help="Such as 'markov' or 'induction n'."
)
@options.as_json
@options.lemmas
@options.trace
@options.path_option("--certificate", metavar="OUT", help="Save the proof, for 'pacsym replay'.")
@options.force
@options.path_option("--batch", metavar="CLAIMS.jsonl", help="Decide each claim of a file, as JSON lines.")
@options.jobs
@options.timeout
@options.no_cache
def prove(
    claim: str | None,
    integers: Sequence[str],
    lets: Sequence[str],
    assume: Sequence[str],
    by: str,
    as_json: bool,
    lemmas: bool,
    trace: bool,
    certificate: Path | None,
    force: bool,
    batch: Path | None,
    jobs: int | None,
    timeout: float,
    no_cache: bool,
) -> None:
    """Prove one claim for all values of its variables, or find a counterexample."""
    settings = options.settings(jobs, timeout, no_cache, trace)
    if batch is not None:
        if claim is not None or integers or lets or assume or by or certificate:
            cause = "--batch takes no CLAIM, --int, --let, --assume, --by or --certificate"
            raise InputError(cause, hint="the file has them")
        raise Exit(_prove_batch(batch, replace(settings, suggest=False)))
    if claim is None:
        raise InputError("there is no claim", hint="give one in quotes, or a file with --batch")
    destination = _certificate_destination(certificate, force) if certificate else None

    from pacsym.checker.single_claims import deciding
    from pacsym.language.formulas import parse_claim

    sorts = _sorts(integers, lets)
    quantities: tuple[Term, ...] = ()
    # No formula of the .deriv language holds one of these.
    if any(mark in text for text in (claim, *assume) for mark in "\\{$"):
        parsed, quantities = _read_latex(claim, assume, sorts)
    else:
        parsed = parse_claim(claim, assume, sorts)
    names = [variable.name for variable in parsed.variables]
    for name in sorts:
        if name not in names:
            flag = "--int" if name in options.integer_sorts(integers) else "--let"
            note(f"{flag} names {name}, which is not a variable of the claim")
    settings = replace(settings, keep_proofs=bool(certificate))
    with deciding(parsed, settings, _read_hints(by, parsed) if by.strip() else ()) as wait:
        # These load while the worker is busy.
        from pacsym.checker.supports import library_support
        from pacsym.checker.verdicts import allowing_for, status_of
        from pacsym.report.json import outcome_json
        from pacsym.report.terminal import outcome_lines

        outcome = allowing_for(quantities, wait())
    supports = tuple(map(library_support, outcome.lemmas)) if as_json or lemmas or certificate else ()
    try:
        if as_json:
            print(json.dumps(outcome_json(outcome, supports)))
        else:
            print("\n".join(outcome_lines(outcome, supports, lemmas=lemmas, colour=use_colour())))
    finally:  # even if nobody reads the verdict
        if certificate and destination:
            _save(destination, certificate, parsed, outcome, supports)
    raise Exit(options.exit_code([status_of(outcome.verdict)]))


def _sorts(integers: Sequence[str], lets: Sequence[str]) -> dict[str, str]:
    """What follows the colon, for each name."""
    from pacsym.language.formulas import parse_let, parse_types

    sorts = options.integer_sorts(integers)
    for text in lets:
        for variable in parse_let(text, declared=parse_types(sorts)):
            if variable.name in sorts:
                raise InputError(f"'{variable.name}' is declared twice", hint="give it one --let or --int")
            sorts[variable.name] = text.partition(":")[2].strip()
    return sorts


def _read_hints(text: str, claim: Claim) -> tuple[Hint, ...]:
    from pacsym.checker.plan import library_hints
    from pacsym.language.formulas import parse_hints

    return library_hints(
        parse_hints(text, {variable.name: variable for variable in claim.variables}), NOWHERE
    )


def _read_latex(claim: str, assume: Sequence[str], sorts: dict[str, str]) -> tuple[Claim, tuple[Term, ...]]:
    from pacsym.notation.text import to_text
    from pacsym.notes.claims import parse_latex_claim

    reading = parse_latex_claim(claim, assume, sorts)
    show(
        [f"read as: {to_text(reading.claim.goal)}", *(f"note: {text}" for text in reading.notes)], sys.stderr
    )
    return reading.claim, reading.quantities


def _certificate_destination(path: Path, force: bool) -> Destination:
    from pacsym.outputs.destination import Destination
    from pacsym.outputs.kinds import CERTIFICATES

    options.refuse_source_names(path)
    return Destination([(path, CERTIFICATES)], force)


def _save(
    destination: Destination, path: Path, claim: Claim, outcome: Outcome, supports: tuple[Support, ...]
) -> None:
    from pacsym.checker.certificates import dump_certificates
    from pacsym.checker.verdicts import Result, StepResult, status_of
    from pacsym.language.document import Assumption, Block, Step

    if outcome.proof is None:
        note(f"there is no proof, so {path} was not written")
        return
    step = Step("show", claim.goal, NOWHERE)
    assumptions = tuple(Assumption(formula, NOWHERE) for formula in claim.assumptions)
    block = Block("theorem", "claim", NOWHERE, assumptions=assumptions, steps=(step,))
    checked = StepResult(step, outcome, claim, supports=supports)
    result = Result(block, outcome.verdict, status_of(outcome.verdict), (checked,))
    destination.write({path: dump_certificates([result])})


def _prove_batch(path: Path, settings: Settings) -> int:
    from pacsym.checker.claims_file import read_claims
    from pacsym.checker.single_claims import decide_each
    from pacsym.checker.supports import library_support
    from pacsym.report.json import outcome_json

    lines = read_claims(path)
    if not lines:
        note(f"{path} holds no claim")
    claims = [line.claim for line in lines if not isinstance(line.claim, InputError)]
    with (
        closing(decide_each(claims, settings)) as outcomes,
        ProgressLine("claims", in_place=not sys.stdout.isatty()) as progress,
    ):
        for done, line in enumerate(lines):
            progress(done, len(lines), "")
            if isinstance(line.claim, InputError):
                print(f"error: {line.claim}", file=sys.stderr)
                fields = {"verdict": "unread", "witness": None, "error": str(line.claim), "seconds": 0.0}
            else:
                outcome = next(outcomes)
                fields = outcome_json(outcome, [library_support(key) for key in outcome.lemmas])
                fields["seconds"] = round(outcome.seconds, 4)
            print(json.dumps({"id": line.id, "line": line.line, **fields}), flush=True)
    return options.PASSED if len(claims) == len(lines) else options.BAD_INPUT
