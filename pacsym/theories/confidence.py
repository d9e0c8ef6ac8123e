"""The binary divergence, the binomial tails, and the confidence limits that invert them."""

from __future__ import annotations

from collections.abc import Callable

from pacsym.numeric import binomial_tails
from pacsym.terms.core import core, define
from pacsym.terms.logic import eq, implies, le, lt
from pacsym.terms.operators import Evaluation, Operator, declare
from pacsym.terms.substitution import substitute
from pacsym.terms.term import Operand, Term, app, var
from pacsym.terms.types import INT, REAL
from pacsym.theories.reals import whole

_q, _p, _c, _k, _n, _delta, _i = *map(var, ("q", "p", "c", "k", "n", "delta")), var("i", INT)


def _weighed_log_ratio(q: Term, p: Term) -> Term:
    """q*log(q/p), with the value 0 at q = 0, since 0^0 = 1. The roots keep both from being negative."""
    return app("log", q**q) - app("log", p**q) + 0 * app("sqrt", q) + 0 * app("sqrt", p)


def _meaning(parameters: tuple[Term, ...], body: Term) -> Callable[..., Term]:
    return lambda *arguments: substitute(core(body), dict(zip(parameters, arguments, strict=True)))


def _last(start: Operand, condition: Term) -> Term:
    """The supremum of the start, and of each p between it and 1 that meets the condition."""
    inside = app("and", lt(start, _p), lt(_p, 1))
    members = app("or", eq(_p, start), app("and", inside, implies(inside, condition)))
    return app("sup", _p, _p, app("set", _p, members))


define("kl", (_q, _p), _weighed_log_ratio(_q, _p) + _weighed_log_ratio(1 - _q, 1 - _p))
_mass = app("binomial", _n, _i) * _p**_i * (1 - _p) ** (_n - _i)
declare(
    Operator(
        "kl_inverse",
        (REAL, REAL),
        REAL,
        definition=_meaning((_q, _c), _last(_q, le(app("kl", _q, _p), _c))),
        domain=lambda q, c: [le(0, q), le(q, 1), le(0, c)],
        evaluation=Evaluation(binomial_tails.kl_inverse),
    ),
    Operator(
        "binomial_cdf",
        (REAL, REAL, REAL),
        REAL,
        definition=_meaning((_k, _n, _p), app("sum", _i, _mass, 0, app("min", _k, _n))),
        domain=lambda k, n, p: [whole(k), whole(n), le(0, n), le(0, p), le(p, 1)],
        evaluation=Evaluation(binomial_tails.binomial_cdf),
    ),
)
declare(
    Operator(
        "clopper_pearson_upper",
        (REAL, REAL, REAL),
        REAL,
        definition=_meaning((_k, _n, _delta), _last(0, le(_delta, app("binomial_cdf", _k, _n, _p)))),
        domain=lambda k, n, delta: [whole(k), whole(n), le(0, k), le(k, n), lt(0, delta), lt(delta, 1)],
        evaluation=Evaluation(binomial_tails.clopper_pearson_upper),
    )
)

# Each of these counts the failures in the place of the successes.
define("kl_inverse_lower", (_q, _c), 1 - app("kl_inverse", 1 - _q, _c))
define("binomial_tail", (_k, _n, _p), app("binomial_cdf", _n - _k, _n, 1 - _p))
define("clopper_pearson_lower", (_k, _n, _delta), 1 - app("clopper_pearson_upper", _n - _k, _n, _delta))
