"""The list of commands. The module of each is imported only when it is needed."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import click
from click.exceptions import Exit, NoSuchCommand

from pacsym.cli import options

# The module of each command, in the order of the help. Its function has the command's name, with _ for -.
_MODULES = {
    "check": "check",
    "prove": "prove",
    **dict.fromkeys(("rests-on", "axioms"), "supports"),
    "replay": "replay",
    "convert": "convert",
    **dict.fromkeys(("least", "greatest", "best", "value"), "constants"),
    **dict.fromkeys(("derive", "minimize", "maximize"), "formulas"),
    **dict.fromkeys(("bound", "slack"), "bounds"),
    **dict.fromkeys(("vc", "radon"), "tables"),
    "simulate": "simulate",
    "exam": "exam",
}


@contextmanager
def _exit_codes_of_signals() -> Iterator[None]:
    """click would turn both into 1, which is "refuted"."""
    try:
        yield
    except KeyboardInterrupt:
        raise Exit(options.INTERRUPTED) from None
    except BrokenPipeError:
        raise Exit(options.CLOSED_PIPE) from None


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        module = import_module(f"pacsym.cli.{_MODULES[cmd_name]}")
        command: click.Command = getattr(module, cmd_name.replace("-", "_"))
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        try:
            return super().resolve_command(ctx, args)
        except NoSuchCommand as error:  # click looks for a near name only among the loaded commands
            raise NoSuchCommand(error.command_name, possibilities=_MODULES, ctx=ctx) from None

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _exit_codes_of_signals():  # --help and --version print here
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _exit_codes_of_signals():
            return super().invoke(ctx)


def _show_version(_context: click.Context, _option: click.Parameter, asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"pacsym {version('pacsym')}")
        raise Exit


@click.group(cls=_LazyGroup)
@options.flag(
    "--version", callback=_show_version, is_eager=True, expose_value=False, help="Show the version."
)
def program() -> None:
    """Check the proofs in learning-theory lectures and derive their bounds."""
