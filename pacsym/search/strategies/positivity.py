"""The sign of a sum, a product, an integral or an expectation, from the sign of what is inside."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from pacsym.kernel import Proof
from pacsym.search import inferences, instances
from pacsym.search.goals import apply_lemma
from pacsym.search.normal import normal_fact
from pacsym.search.rewrites.sums import summand
from pacsym.search.scope import Scope
from pacsym.search.session import Stuck
from pacsym.terms.term import Term

_LEMMAS = {
    "sum": ("sum_pos", "first_le_sum", "sum_nonneg"),
    "prod": ("prod_pos", "prod_nonneg"),
    "integral": ("integral_nonneg",),
    "series": ("series_nonneg",),
}


def facts_about(scope: Scope, atom: Term) -> Iterator[Proof]:
    if atom.op == "E":
        yield apply_lemma(scope, "mean_nonneg", 0, X=atom.args[0])
    if atom.op not in ("argmin", *_LEMMAS):
        return
    values = {"f": summand(atom), **dict(zip("ab", atom.args[2:], strict=False))}
    if atom.op == "argmin":
        yield from _best_index(scope, apply_lemma(scope, "argmin_def", 0, **values))
    for name in _LEMMAS.get(atom.op, ()):
        with suppress(Stuck):
            yield normal_fact(scope, inferences.parts(apply_lemma(scope, name, 0, **values))[-1])


def _best_index(scope: Scope, definition: Proof) -> Iterator[Proof]:
    """It is in range, and no worse than the other indices in sight."""
    *in_range, best = inferences.parts(definition)
    yield from in_range
    for index in instances.indices_in_sight(scope, best.conclusion):
        with suppress(Stuck):
            yield normal_fact(scope, instances.instance_of_fact(best, [index]))
