"""The parts of a term that may be printed."""

from __future__ import annotations

from collections.abc import Sequence

from pacsym.terms.term import Term


def all_parts(terms: Sequence[Term]) -> list[Term]:
    """Each subterm after its own parts, with the arguments that a definition only shows."""
    found: dict[Term, None] = {}

    def visit(term: Term) -> None:
        if term not in found:
            for part in term.args:
                visit(part)
            found[term] = None

    for term in terms:
        visit(term)
    return list(found)
