"""Takes `x in set(P(y), y, T)` to `P(x)`, and a `map` at a point to its body there. Here without a proof."""

from __future__ import annotations

from functools import lru_cache

from pacsym.terms.objects import has_objects
from pacsym.terms.substitution import SubstitutionError, substitute
from pacsym.terms.term import OUTCOME_BINDERS, Term

OF_FUNCTIONS = frozenset(
    {"mu_convex", "norm_lipschitz", "differentiable", "smooth", "gradient", "subgradient"}
)
# The binders that read their body over a plain range, a set or a whole type.
OPENED = frozenset(
    {"forall", "set", "map", "sum", "prod", "maximum", "minimum", "series", "tail_summable"}
    | {"sum_over", "prod_over", "sup", "has_sup", "mean_over", "has_mean_over"}
    | {"matrix_sum", "matrix_sum_over", "matrix_mean_over", "has_matrix_mean_over"}
    | OF_FUNCTIONS
)
_READS = {
    "set": ("in", 0),
    "map": ("apply", 1),
}  # each, with the operator that reads it and where the point is


def redex(term: Term) -> tuple[Term, Term] | None:
    """The set or map that the term reads at once, and the point."""
    for maker, (reader, point) in _READS.items():
        if term.op == reader and term.args[1 - point].op == maker:
            return term.args[1 - point], term.args[point]
    return None


def copied(term: Term) -> Term | None:
    """The `A` of `set(x in A, x, T)`, or the `F` of `map(F(x), x, T)`."""
    if term.op not in _READS:
        return None
    (reader, point), body = _READS[term.op], term.args[1]
    if body.op != reader or body.args[point] is not term.args[0]:
        return None
    whole = body.args[1 - point]
    return whole if term.args[0] not in whole.free and whole.type.value is term.type.value else None


def contracted(term: Term) -> Term | None:
    if found := redex(term):
        try:
            return substitute(found[0].args[1], {found[0].args[0]: found[1]})
        except SubstitutionError:
            return None
    return copied(term)


@lru_cache(maxsize=20_000)
def reduced(term: Term) -> Term:
    if not term.args or term.op in OUTCOME_BINDERS or not has_objects(term):
        return term
    inside = map(reduced, term.inside) if term.op in (*OPENED, "lambda") else term.inside
    term = term.with_args((*term.bound, *inside, *map(reduced, term.outside)))
    return term if (simpler := contracted(term)) is None else reduced(simpler)
