"""Reads numbers, and the infinities that may end a range."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache

from pacsym.language.limits import MAX_DIGITS
from pacsym.language.messages import error_at
from pacsym.language.tree import Node, Token
from pacsym.terms.term import INFINITY, Term, num


def written_infinity(expression: Node) -> Term | None:
    spelling = "".join(item if isinstance(item, Token) else "?" for item in expression.children[:3])
    return {"oo": INFINITY, "+oo": INFINITY, "-oo": -INFINITY}.get(spelling)


def read_number(token: Token) -> Term:
    digits, _, exponent = token.lower().partition("e")
    if len(digits.replace(".", "")) > MAX_DIGITS:
        raise error_at(token, f"a number has at most {MAX_DIGITS:,} digits", "write it as a power")
    if exponent and (len(exponent) > MAX_DIGITS or abs(int(exponent)) > MAX_DIGITS):
        raise error_at(token, f"the exponent of a number is at most {MAX_DIGITS:,}", "write it as 10^n")
    return _number(str(token))


@lru_cache(maxsize=256)
def _number(text: str) -> Term:
    """Cached, since a few numbers make up most of those that are written."""
    return num(int(text) if text.isdigit() else Fraction(text))
