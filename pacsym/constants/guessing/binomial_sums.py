"""Recognises partial sums of binomial coefficients, and estimates long ones quickly."""

from __future__ import annotations

from itertools import accumulate

from flint import arb, ctx

from pacsym.numeric.values import rounded
from pacsym.terms.term import ZERO, Term, app, num


def is_partial_binomial_sum(term: Term) -> bool:
    """Whether it is sum(binomial(n, i), i, 0, d), where d is a constant."""
    if term.op != "sum":
        return False
    index, body, low, high = term.args
    is_binomial = body.op == "binomial" and body.args[1] is index and index not in body.args[0].free
    return is_binomial and low is ZERO and not high.free


def estimated_sum(n: int, d: int) -> Term:
    """A closed term for the sum: exact while n is near d, and beyond that good enough to guide a search."""
    if n <= d:
        return num(2) ** n
    if n <= 3 * d:
        return num(sum(accumulate(range(d), lambda term, i: term * (n - i) // (i + 1), initial=1)))
    bits = 160 + 2 * n.bit_length()
    with ctx.workprec(bits):
        # From the last term down, each is at most half of the one before.
        share = shares = arb(1)
        for i in range(d, 0, -1):
            share *= arb(i) / (n - i + 1)
            shares += share
            if share < arb(2) ** -bits:
                break
        logarithm = arb(n + 1).lgamma() - arb(d + 1).lgamma() - arb(n - d + 1).lgamma() + shares.log()
        return app("exp", rounded(logarithm.mid(), upward=True) or 0)
