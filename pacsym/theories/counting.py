"""Factorials and binomial coefficients."""

from __future__ import annotations

from pacsym.numeric import values
from pacsym.terms.logic import le
from pacsym.terms.operators import Evaluation, Operator, declare
from pacsym.terms.types import INT, REAL
from pacsym.theories.reals import whole

declare(
    Operator(
        "factorial",
        (REAL,),
        INT,
        domain=lambda n: [whole(n), le(0, n)],
        evaluation=Evaluation(values.factorial),
    ),
    Operator(
        "binomial",
        (REAL, REAL),
        INT,
        domain=lambda n, k: [whole(n), whole(k), le(0, n)],
        evaluation=Evaluation(values.binomial),
    ),
)
