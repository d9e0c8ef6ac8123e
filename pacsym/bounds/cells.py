"""One number of a table, with the evidence for it. Each function here makes one, in a worker."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

from pacsym.checker.verdicts import Verdict, worst
from pacsym.constants import best, thresholds
from pacsym.constants.numbers import DEFAULT_DIGITS, exact_text, integer_value, safe_text
from pacsym.constants.posing.query import Query
from pacsym.constants.proving.certificates import search
from pacsym.constants.solutions import ConfirmedValue, Island, Solution
from pacsym.terms.claim import Claim
from pacsym.terms.term import Term, app, num, var


@dataclass(frozen=True)
class Cell:
    """`text` is an integer, or a decimal that is rounded to the safe side. It may be empty."""

    text: str
    reason: str = ""
    solutions: tuple[Solution, ...] = ()  # its own, then those of the cells that it takes values from
    islands: tuple[Island, ...] = ()

    @property
    def verdict(self) -> Verdict:
        return worst(solution.verdict for solution in self.solutions)

    @property
    def value(self) -> Term | None:
        return _decimal(self.text) if self.text else None


def _decimal(text: str) -> Term:
    """Unlike the reader, it takes any exponent."""
    return num(Fraction(text))


def threshold_cell(query: Query, is_least: bool, *, prove: bool = True) -> Cell:
    found = (thresholds.least if is_least else thresholds.greatest)(*query, prove=prove)
    islands = found.islands if is_least else ()
    return Cell("" if found.value is None else str(found.value), found.reason, (found,), islands)


def constant_cell(query: Query, digits: int, *, prove: bool = True) -> Cell:
    """The end of the bracket at which the claim holds."""
    found = best.best(*query, digits, prove=prove, only_bracket=True)
    holding = found.proved_at
    return Cell("" if holding is None else exact_text(holding), found.reason, (found,))


def value_cell(term: Term, upward: bool, digits: int = DEFAULT_DIGITS, *, prove: bool = True) -> Cell:
    whole = integer_value(term)
    if whole is not None and abs(whole) < 10**1000:
        text, sign = str(whole), "="
    elif not term.is_integer and (decimal := safe_text(term, digits, upward)):
        text, sign = decimal, "<=" if upward else ">="
    else:
        return Cell("", "it has no value, or one that is too large, or too near an integer to round")
    query, value = Query(Claim((), app(sign, term, var("value"))), var("value")), _decimal(text)
    confirmed = ConfirmedValue(query, value, evidence=(search(query.at(value)) if prove else None,))
    return Cell(text, "" if confirmed.is_proved else "the kernel has not confirmed the value", (confirmed,))


def unsettled_cell(*, prove: bool = True) -> Cell:
    return Cell("", "it is not known whether the values meet the theorem's assumptions")
