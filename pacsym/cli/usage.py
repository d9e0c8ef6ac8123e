"""Declares commands and their arguments, and lays out their help."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import click


class _Argument(click.Argument):
    def get_usage_pieces(self, ctx: click.Context) -> list[str]:
        piece = f"{{{self.metavar}}}" if self.required else f"[{self.metavar}]"
        return [piece if self.nargs == 1 else f"{piece}..."]

    def get_help_record(self, ctx: click.Context) -> tuple[str, str]:
        kind = "list[Path]" if self.nargs != 1 else "path" if isinstance(self.type, click.Path) else "str"
        return f"{self.metavar} <{kind}>", f"{self.help}{'  [required]' * self.required}"


class _Command(click.Command):
    def format_arguments(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        if rows := [one.get_help_record(ctx) for one in self.params if isinstance(one, _Argument)]:
            with formatter.section("Arguments"):
                formatter.write_dl(rows)


argument = partial(click.argument, cls=_Argument)


def command(
    name: str | None = None, *, summary: str | None = None, takes_a_formula: bool = False
) -> Callable[[Callable[..., None]], click.Command]:
    """If it `takes_a_formula`, then `-x <= 0` is an argument and not an option."""
    settings = {"show_default": True, "ignore_unknown_options": takes_a_formula}
    return click.command(name, cls=_Command, help=summary, context_settings=settings)
