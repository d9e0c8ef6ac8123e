"""What the words beside a relation do to its claim."""

from __future__ import annotations

from pacsym.notes.phrases import display_words

SUPPOSED = "it is a constraint or a supposition, and not a claim"
ASKED = "it is asked or required, and not claimed"
_UNREAD = {
    "some_values": "it is claimed only for some values, which is not checkable",
    "constraint": SUPPOSED,
    "question": ASKED,
    "claims_more": r"the words beside it claim more than it does; write an equivalence with \iff",
    "alternative": "it is one of several alternatives, which is not checkable",
    "denial": "the words beside it deny it, which is not checkable",
    "arithmetic": "the words beside it change its value, which is not checkable",
}


def is_remark(words: str) -> bool:
    """Whether they are surely about the formula, and no part of it as `OPT` is of `2 OPT`."""
    return opens_remark(words) or display_words.is_one("leads_to_formula", words)


def opens_remark(words: str) -> bool:
    return restricts(words) or display_words.is_one("remark", words)


def opens_claim(words: str) -> bool:
    """Whether a relation after them is one more claim, as against a reason or a range."""
    return display_words.is_one("further_claim", words) and not display_words.occurs("explaining", words)


def why_unread(words: str) -> str:
    reasons = (why for name, why in _UNREAD.items() if display_words.occurs(name, words))
    return "" if display_words.starts("reason", words) else next(reasons, "")


def why_unclear(written: str) -> str:
    return f"cannot tell what '{written}' adds"


def says_nothing(words: str) -> bool:
    return words.lower() in display_words.listed("and", "neutral")


def only_joins(words: str) -> bool:
    return not words or words in display_words.listed("and")


def restricts(words: str) -> bool:
    """Whether they open like `for large` or `where`, as against a reason."""
    return display_words.starts("restricting", words)


def adds_condition(words: str) -> bool:
    first, _, rest = words.partition(" ")
    return first in display_words.listed("and") and display_words.is_one("condition", rest)
