"""Where the text speaks of groups or matrices, a letter that nothing describes need not be a number."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from pacsym.notes.context.letters import Letters
from pacsym.notes.phrases import PROPERTY, PhraseTag, languages
from pacsym.notes.prose.tagging import Phrase
from pacsym.notes.sources.vocabulary import COUNTING_LETTERS

NOT_COMMUTING = "noncommutative"


def in_doubt(letters: Letters, of_groups: bool, of_matrices: bool) -> Iterable[str]:
    latin = (letter for letter in letters - COUNTING_LETTERS if re.fullmatch("[A-Za-z]", letter))
    return [letter for letter in latin if of_groups or (of_matrices and letter.isupper())]


def speaks_of_matrices(phrases: Sequence[Phrase]) -> bool:
    return any(phrase.kind == PROPERTY and phrase.name == "matrix" for phrase in phrases)


def names_other_sort(words: str) -> bool:
    """Whether words in a display, such as "for all matrices", say that its letters are no real constants."""
    spelt = re.findall(r"\w+", words.lower())
    return any(_is_other_sort(tag) for language in languages() for tag, _, _ in language.tagged(spelt))


def _is_other_sort(tag: PhraseTag) -> bool:
    is_of_sort = tag.kind == PROPERTY and tag.name in ("vector", "matrix")
    return is_of_sort or tag.name in (NOT_COMMUTING, "modular", "varying")
