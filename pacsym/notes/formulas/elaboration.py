"""Builds typed terms through the elaborator that `.deriv` files use. Its errors point at nodes."""

from __future__ import annotations

from functools import partial

from pacsym.language.elaborator import Elaborator, Meaning
from pacsym.notes.syntax.errors import Unreadable
from pacsym.notes.syntax.nodes import Node
from pacsym.terms.term import Operand, Term, as_term


def _unreadable(node: Node, cause: str, hint: str, final: bool = False) -> Unreadable:
    return Unreadable(f"{cause}; {hint}" if hint else cause, node, final)


ELABORATOR = Elaborator(partial(_unreadable, final=True))


def apply(op: str, at: Node, *arguments: Operand) -> Term:
    return ELABORATOR.apply(op, list(map(as_term, arguments)), at)


def call(meaning: Meaning, at: Node, *arguments: Term) -> Term:
    """With arguments that it does not take, a call may still be part of a named quantity."""
    return Elaborator(_unreadable).call(meaning, arguments, at)
