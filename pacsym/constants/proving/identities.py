"""Equations between sums of products of powers, such as those that hold at the best step size."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from pacsym.constants.guessing.formulas import SignedAlgebra, share
from pacsym.constants.guessing.points import is_plausible
from pacsym.constants.posing.query import Values
from pacsym.constants.proving.certificates import by_lemma, cached_search, search
from pacsym.errors import InputError
from pacsym.kernel import Theorem
from pacsym.terms.claim import Claim
from pacsym.terms.logic import eq, lt
from pacsym.terms.substitution import fresh
from pacsym.terms.term import ZERO, Term, app, var

_BRIEF = 0.05


def prove_identity(claim: Claim, algebra: SignedAlgebra) -> Theorem | None:
    """The search does not see that 2^(8/5) is 2*2^(3/5). Between logarithms that is linear."""
    if (theorem := search(claim, effort=_BRIEF)) or not is_plausible(claim):
        return theorem
    names: dict[Term, Term] = {}
    sides = [_with_names(side, names, claim) for side in claim.goal.args]
    steps, links = [], []
    for number, (name, summand) in enumerate(names.items()):
        for other, earlier in list(names.items())[:number]:
            if (ratio := _ratio(summand, earlier, algebra)) is not None:
                steps.append(_by_logarithms(claim.assumptions, summand, ratio * earlier, algebra))
                links.append(eq(name, ratio * other))
                break
    known = [step for step in steps if step]
    if not known or len(known) < len(steps):
        return search(claim, effort=0.3)
    general = cached_search(Claim((*claim.assumptions, *links), eq(*sides)))
    return general and by_lemma(claim, general, _by_name(names), known)


def _by_name(values: Values) -> dict[str, Term]:
    return {name.name: value for name, value in values.items()}


def _with_names(side: Term, names: dict[Term, Term], claim: Claim) -> Term:
    """With a new variable for each summand."""
    if side.op in ("+", "-", "neg"):
        return side.with_args(tuple(_with_names(arg, names, claim) for arg in side.args))
    if side is ZERO:
        return side
    names[name := fresh(var("u"), claim.goal, *claim.assumptions, *names)] = side
    return name


def _ratio(part: Term, whole: Term, algebra: SignedAlgebra) -> Term | None:
    with suppress(InputError):
        if (ratio := share(algebra.expression(part), algebra.expression(whole))) is not None:
            return algebra.term(ratio)
    return None


def _by_logarithms(
    assumptions: Sequence[Term], one: Term, other: Term, algebra: SignedAlgebra
) -> Theorem | None:
    x, y, claim = var("x"), var("y"), Claim(tuple(assumptions), eq(one, other))
    sizes = (x, y) if algebra.is_nonnegative(one) else (-x, -y)
    same = eq(*(app("log", size) for size in sizes))
    lemma = cached_search(Claim((*(lt(0, size) for size in sizes), same), eq(x, y)))
    return lemma and by_lemma(claim, lemma, {"x": one, "y": other})
