"""Whether a claim has one truth value on a whole interval, by Arb. It guides and decides nothing."""

from __future__ import annotations

from contextlib import suppress

from flint import arb, ctx

from pacsym.kernel import Rejected
from pacsym.kernel.calculus import derivative
from pacsym.numeric.intervals import Interval, evaluate
from pacsym.numeric.values import Undecided
from pacsym.terms.claim import Claim
from pacsym.terms.core import core
from pacsym.terms.domains import definedness
from pacsym.terms.logic import conjuncts
from pacsym.terms.term import RELATIONS, Term

_SIGNS = {"<": {-1}, "<=": {-1, 0}, "=": {0}, "!=": {-1, 1}}


def is_uniform(claim: Claim, variable: Term, low: int, high: int) -> bool:
    """Whether every point from low to high is outside the assumptions, undefined, true or false alike."""
    with ctx.workprec(96 + 2 * max(abs(low), abs(high)).bit_length()):
        span = _Span(variable, low, high)
        met: list[bool | None] = []
        for formula in map(core, (*claim.assumptions, claim.goal)):
            if any(span.truth(condition) is False for condition in conjuncts(definedness(formula))):
                holds: bool | None = False
            else:
                holds = span.truth(formula)
            if holds is False and len(met) < len(claim.assumptions):
                return True
            met.append(holds)
        return None not in met


class _Span:
    def __init__(self, variable: Term, low: int, high: int) -> None:
        self._variable = variable
        self._whole = {variable: Interval(arb(low), arb(high))}
        self._ends = [{variable: Interval(arb(end))} for end in (low, high)]

    def truth(self, formula: Term) -> bool | None:
        if formula.op in RELATIONS:
            sign = self._sign(formula.args[0] - formula.args[1], 2)
            return None if sign is None else sign in _SIGNS[formula.op]
        if formula.op not in ("and", "or", "not", "implies"):
            return None
        truths = [self.truth(part) for part in formula.args]
        if formula.op in ("not", "implies"):
            truths[0] = None if truths[0] is None else not truths[0]
        decisive = formula.op != "and"
        return decisive if decisive in truths else None if None in truths else not decisive

    def _sign(self, term: Term, derivatives: int) -> int | None:
        """The sign throughout. A monotone term has it if both its ends do."""
        with suppress(Undecided, Rejected):
            if (sign := _sign_of(evaluate(term, self._whole))) is not None or not derivatives:
                return sign
            first, last = (_sign_of(evaluate(term, end)) for end in self._ends)
            if first == last and self._sign(derivative(term, self._variable), derivatives - 1) is not None:
                return first
        return None


def _sign_of(values: Interval) -> int | None:
    if values.low == 0 and values.high == 0:
        return 0
    return 1 if values.low > 0 else -1 if values.high < 0 else None
