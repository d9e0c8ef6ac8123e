"""Factorials, binomial coefficients and iterates lose the constant in their argument."""

from __future__ import annotations

from contextlib import suppress

from pacsym.kernel import Proof
from pacsym.prover.facts import signs
from pacsym.prover.facts.normal import by_law, use
from pacsym.prover.state.registry import REWRITE
from pacsym.prover.state.scope import Scope
from pacsym.prover.state.search_state import Stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import constant, offset
from pacsym.terms.logic import eq, le
from pacsym.terms.substitution import function
from pacsym.terms.term import Term, app

_MAX_OFFSET = 6


@REWRITE.register("factorial")
def rewrite_factorial(scope: Scope, atom: Term) -> Proof | None:
    (n,) = atom.args
    if not n.free or not 0 < abs(offset(n)) <= _MAX_OFFSET:
        return None
    if offset(n) > 0:
        return by_law(scope, atom, "factorial_def", n=n - 1)
    # Going up must not be undone by going down: n + 1 has no positive offset.
    following = use(scope, "factorial_def", n=n)
    return signs.by_algebra(scope, eq(atom, app("factorial", n + 1) / (n + 1)), following)


@REWRITE.register("binomial")
def rewrite_binomial(scope: Scope, atom: Term) -> Proof | None:
    n, k = atom.args
    if "summand" in scope.used:
        return None  # Lemmas on sums of binomial coefficients must still recognise them.
    size = constant(k)
    if size is not None and 0 < size <= _MAX_OFFSET:
        with suppress(Stuck):
            return by_law(scope, atom, "binomial_succ", n=n, k=k - 1)
    if signs.holds(scope, app("and", le(0, k), le(k, n))):
        return by_law(scope, atom, "binomial_def", n=n, k=k)
    return by_law(scope, atom, "binomial_outside", n=n, k=k)


@REWRITE.register("iterate")
def rewrite_iterate(scope: Scope, atom: Term) -> Proof | None:
    y, body, count, start = atom.args
    step = function((y,), body)
    if constant(count) == 0:
        return inferences.linear(eq(atom, start), use(scope, "iterate_zero", f=step, x=start))
    if 0 < offset(count) <= (_MAX_OFFSET if body.size < 6 else 3):
        return by_law(scope, atom, "iterate_succ", f=step, k=count - 1, x=start)
    return None
