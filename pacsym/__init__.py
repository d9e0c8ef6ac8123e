"""Checks the proofs in learning-theory lectures and derives their bounds. docs/python.md is the guide."""

from __future__ import annotations

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

import pacsym.theories  # noqa: F401  (no term can be built before its operator is declared)

if TYPE_CHECKING:
    from pacsym.api.answers import Answer, Report, Result
    from pacsym.api.calls import check, prove
    from pacsym.api.constants import best, bound, derive, greatest, least, slack
    from pacsym.api.derivation import Derivation
    from pacsym.api.optima import maximize, minimize, value
    from pacsym.course import Course
    from pacsym.errors import InputError, PacsymError

__all__ = ["Answer", "Course", "Derivation", "InputError", "PacsymError", "Report", "Result"]
__all__ += [
    "best",
    "bound",
    "check",
    "derive",
    "greatest",
    "least",
    "maximize",
    "minimize",
    "prove",
    "slack",
    "value",
]

# Each is imported at its first use, so that a command starts without them.
_HOMES = {
    **dict.fromkeys(("Answer", "Report", "Result"), "api.answers"),
    **dict.fromkeys(("check", "prove"), "api.calls"),
    **dict.fromkeys(("best", "bound", "derive", "greatest", "least", "slack"), "api.constants"),
    **dict.fromkeys(("maximize", "minimize", "value"), "api.optima"),
    **dict.fromkeys(("InputError", "PacsymError"), "errors"),
    "Course": "course",
    "Derivation": "api.derivation",
}

# Code recurses on terms, a few frames for each of the 400 levels that a reader lets through.
sys.setrecursionlimit(max(sys.getrecursionlimit(), 6000))


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'pacsym' has no attribute '{name}'")
    from pacsym.checker.thread_lock import in_turn

    with in_turn():
        return getattr(import_module(f"pacsym.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
