"""The options and exit codes that the commands share."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from pacsym.checker.verdicts import Status

PASSED, FAILED, BAD_INPUT, OPEN, INTERNAL_ERROR = range(5)

# So that `-x <= 0` is an argument and not an option.
TAKES_A_FORMULA = {"ignore_unknown_options": True}


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"pacsym {version('pacsym')}")
        raise typer.Exit


Version = Annotated[
    bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Integers = Annotated[
    list[str] | None,
    typer.Option("--int", metavar="NAMES", help="Integer variables, such as m,d. The others are real."),
]
Assume = Annotated[
    list[str] | None, typer.Option("--assume", metavar="REL", help="An assumption. May be repeated.")
]


def integer_sorts(integers: Sequence[str] | None) -> dict[str, str]:
    """The sorts that `--int` declares."""
    return {name: "int" for names in integers or () for name in names.replace(",", " ").split()}


def exit_code(statuses: Iterable[Status]) -> int:
    seen = set(statuses)
    return FAILED if "failed" in seen else OPEN if "open" in seen else PASSED
