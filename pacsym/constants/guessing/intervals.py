"""Whether a claim has one truth value on a whole interval, by Arb."""

from __future__ import annotations

from collections.abc import Callable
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

    def sign(term: Term, derivatives: int = 2) -> int | None:
        """The sign throughout. A monotone term has it if both its ends do."""
        with suppress(Undecided, Rejected):
            if (found := _sign_of(evaluate(term, whole))) is not None or not derivatives:
                return found
            first, last = (_sign_of(evaluate(term, end)) for end in ends)
            if first == last and sign(derivative(term, variable), derivatives - 1) is not None:
                return first
        return None

    with ctx.workprec(96 + 2 * max(abs(low), abs(high)).bit_length()):
        whole, *ends = ({variable: Interval(*map(arb, span))} for span in ((low, high), (low,), (high,)))
        met: list[bool | None] = []
        for formula in map(core, (*claim.assumptions, claim.goal)):
            is_undefined = any(_truth(need, sign) is False for need in conjuncts(definedness(formula)))
            met.append(False if is_undefined else _truth(formula, sign))
            if False in met[: len(claim.assumptions)]:
                return True
        return None not in met


def _truth(formula: Term, sign: Callable[[Term], int | None]) -> bool | None:
    if formula.op in RELATIONS:
        found = sign(formula.args[0] - formula.args[1])
        return None if found is None else found in _SIGNS[formula.op]
    if formula.op not in ("and", "or", "not", "implies"):
        return None
    truths = [_truth(part, sign) for part in formula.args]
    if formula.op in ("not", "implies"):
        truths[0] = None if truths[0] is None else not truths[0]
    decisive = formula.op != "and"
    return decisive if decisive in truths else None if None in truths else not decisive


def _sign_of(values: Interval) -> int | None:
    if values.low == 0 and values.high == 0:
        return 0
    return 1 if values.low > 0 else -1 if values.high < 0 else None
