"""The bounds that `pacsym simulate` shows, each on a probability of failure after m examples."""

from __future__ import annotations

from typing import NamedTuple


class Bound(NamedTuple):
    """`formula` is in .deriv syntax. `theorem` names the result in the shipped derivations."""

    theorem: str
    formula: str
    size: str = "m"  # what the theorem calls the number of examples


BOUNDS = {
    "finite": Bound("finite_size", "H*exp(-m*eps)"),
    "threshold": Bound("threshold_size", "2*exp(-m*eps)"),
    "conjunction": Bound("conj_failure", "2*n*exp(-m*eps/(2*n))"),
    "3cnf": Bound("three_cnf_failure", "(2*n)^3*exp(-m*eps/(2*n)^3)"),
    "erremp": Bound("hoeffding_size", "2*exp(-2*m*eps^2)"),
    "midlearn": Bound("midlearn_failure", "(1 - 1/q)^k + 2*k*exp(-m/(8*p^2))"),
    "stronglearn": Bound("reclearn_confidence", "delta"),
    "dictionary": Bound("finite_dictionary_failure", "2*M*exp(-m*eps^2/2)", size="n"),
    "srm": Bound("srm_failure", "K*exp(-m*eps^2/2)", size="n"),
}
