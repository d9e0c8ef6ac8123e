"""The shipped library as lemmas."""

from __future__ import annotations

from functools import cache

from pacsym.errors import InputError
from pacsym.language.reader import library_documents, library_files
from pacsym.language.statements import as_lemma
from pacsym.terms.claim import LIBRARY_PREFIX, Claim

__all__ = ["as_lemma", "library_files", "library_lemmas"]


@cache
def library_lemmas() -> dict[str, Claim]:
    """The axioms and the library's theorems, in file order."""
    lemmas: dict[str, Claim] = {}
    for document in library_documents():
        for block in document.blocks:
            if LIBRARY_PREFIX + block.name in lemmas:
                raise InputError(f"the library has two results named '{block.name}'", block.place)
            if block.kind in ("axiom", "theorem") and (lemma := as_lemma(block)):
                lemmas[LIBRARY_PREFIX + block.name] = lemma
    return lemmas
