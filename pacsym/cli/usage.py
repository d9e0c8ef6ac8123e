"""Declares a command."""

from __future__ import annotations

from collections.abc import Callable

import click


def command(
    name: str | None = None, *, summary: str | None = None, takes_a_formula: bool = False
) -> Callable[[Callable[..., None]], click.Command]:
    """If it `takes_a_formula`, then `-x <= 0` is an argument and not an option."""
    settings = {"show_default": True, "ignore_unknown_options": takes_a_formula}
    return click.command(name, help=summary, context_settings=settings)
