"""The `pacsym` command."""

from __future__ import annotations

import gc
import io
import os
import sys
from collections.abc import Sequence

import typer

from pacsym.cli import (
    axioms,
    best,
    bound,
    check,
    convert,
    derive,
    exam,
    least,
    options,
    prove,
    radon,
    replay,
    rests_on,
    simulate,
    slack,
    vc,
)
from pacsym.errors import InputError, InternalError

app = typer.Typer(
    add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None
)


@app.callback()
def _describe(version: options.Version = False) -> None:
    """Check the proofs in learning-theory lectures and derive their bounds."""


# One line a command. One whose argument may start with a minus needs options.TAKES_A_FORMULA.
app.command()(check.check)
app.command(context_settings=options.TAKES_A_FORMULA)(prove.prove)
app.command("rests-on")(rests_on.rests_on)
app.command()(axioms.axioms)
app.command()(replay.replay)
app.command()(convert.convert)
app.command(context_settings=options.TAKES_A_FORMULA)(least.least)
app.command(context_settings=options.TAKES_A_FORMULA)(least.greatest)
app.command(context_settings=options.TAKES_A_FORMULA)(best.best)
app.command(context_settings=options.TAKES_A_FORMULA)(derive.derive)
app.command()(bound.bound)
app.command()(slack.slack)
app.command()(vc.vc)
app.command()(radon.radon)
app.command()(simulate.simulate)
app.command()(exam.exam)


def run(arguments: Sequence[str] | None = None) -> int:
    """Run one command in this process, and return its exit code."""
    try:
        app(args=arguments, prog_name="pacsym")
    except SystemExit as done:
        return done.code if isinstance(done.code, int) else int(done.code is not None)
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        return options.BAD_INPUT
    except InternalError as error:
        print(f"INTERNAL ERROR: {error}\nThis is a fault in pacsym. Please report it.", file=sys.stderr)
        return options.INTERNAL_ERROR
    return options.PASSED


def main() -> None:
    # The arrays are small, and the workers fill the cores. BLAS threads would only slow the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name such as ε must not end the run on a terminal that cannot show it.
        sys.stdout.reconfigure(errors="backslashreplace")
    # Most objects are modules and terms, which stay. Looking them over costs a short run a fifth of its time.
    gc.set_threshold(50_000)
    code = run()
    gc.freeze()
    sys.exit(code)
