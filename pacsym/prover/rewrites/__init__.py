"""One step towards the normal form of an atom with canonical arguments: an equation, or None."""

from __future__ import annotations

from collections.abc import Callable

from pacsym.kernel import Proof
from pacsym.prover.rewrites import counting, expectations, exponentials, integrals, pieces, recurrences, sums
from pacsym.prover.state.scope import Scope
from pacsym.terms.term import Term

REWRITES: dict[str, Callable[[Scope, Term], Proof | None]] = {
    "exp": exponentials.rewrite_exp,
    "log": exponentials.rewrite_log,
    "sqrt": exponentials.rewrite_sqrt,
    "^": exponentials.rewrite_power,
    **dict.fromkeys(("abs", "min", "max", "indicator"), pieces.rewrite_piecewise),
    "floor": pieces.rewrite_floor,
    "factorial": counting.rewrite_factorial,
    "binomial": counting.rewrite_binomial,
    "iterate": counting.rewrite_iterate,
    "sum": sums.rewrite_sum,
    "prod": sums.rewrite_product,
    **dict.fromkeys(("maximum", "minimum"), sums.rewrite_extreme),
    **dict.fromkeys(("integral", "tail_integral"), integrals.rewrite_integral),
    "limit": integrals.rewrite_limit,
    "call": recurrences.rewrite_sequence,
    "E": expectations.rewrite_expectation,
}
