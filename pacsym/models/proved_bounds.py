"""The bounds that `pacsym simulate` shows, each on a probability of failure after m examples."""

from __future__ import annotations

from typing import NamedTuple


class Bound(NamedTuple):
    """`formula` is in .deriv syntax. `theorem` names the result in the shipped derivations."""

    theorem: str
    formula: str


BOUNDS = {
    "finite": Bound("finite_size", "H*exp(-m*eps)"),
    "threshold": Bound("threshold_size", "2*exp(-m*eps)"),
    "conjunction": Bound("conj_size", "2*n*exp(-m*eps/(2*n))"),
    "3cnf": Bound("three_cnf", "(2*n)^3*exp(-m*eps/(2*n)^3)"),
    "erremp": Bound("hoeffding_size", "2*exp(-2*m*eps^2)"),
    "midlearn": Bound("midlearn_error", "(1 - 1/q)^k + 2*k*exp(-m/(8*p^2))"),
    "stronglearn": Bound("reclearn_confidence", "delta"),
    "dictionary": Bound("finite_dictionary", "2*M*exp(-m*eps^2/2)"),
    "srm": Bound("srm_oracle", "K*exp(-m*eps^2/2)"),
}
