"""Finds the parts of a term by their operators. A hypothesis is searched anew at each step that has it."""

from __future__ import annotations

from functools import lru_cache

from pacsym.terms.term import Term, subterms


@lru_cache(maxsize=20_000)
def parts_with(term: Term, operators: tuple[str, ...] | frozenset[str]) -> tuple[Term, ...]:
    """In the order of `subterms`."""
    return tuple([part for part in subterms(term) if part.op in operators])
