"""The instances of the quantified facts at the terms in sight."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import islice, product

from pacsym.kernel import Proof
from pacsym.prover.objects.core.clauses import Clause, clauses_of, head_of
from pacsym.prover.objects.core.context import Context
from pacsym.prover.objects.core.lookup import instances
from pacsym.prover.symbolic.algebra import root, whole
from pacsym.terms.shapes import is_matrix
from pacsym.terms.substitution import fits, substitute
from pacsym.terms.term import Term, app, subterms
from pacsym.terms.types import REAL

_INDEXED = ("call", "apply", "unit", "eigenvalue", "eigenvector")
_MAX_VALUES, _MAX_INSTANCES = 6, 25


def value_at(term: Term) -> Term:
    """`f(x)` for the gradient of f at x."""
    is_slope = term.op in ("gradient", "subgradient")
    return substitute(term.inside[0], {term.bound[0]: term.outside[0]}) if is_slope else term


@lru_cache(maxsize=2_000)
def _uses(formula: Term, variable: Term) -> list[tuple[Term, int]]:
    parts = dict.fromkeys(value_at(part) for part in subterms(formula) if variable in part.free)
    return [(p, n) for p in parts if p.op in _INDEXED for n, arg in enumerate(p.args) if variable in arg.free]


def _values(
    clause: Clause,
    v: Term,
    sight: Collection[Term],
    points: Sequence[Term],
    opened: Collection[Term],
    looks_back: bool,
) -> Iterator[Term]:
    uses = _uses(clause.proof.conclusion, v)
    has_direct_use = any(part.args[position] is v for part, position in uses)
    for (part, position), term in product(uses, sight):
        if head_of(term) == head_of(part) and position < len(term.args):
            ours, theirs = part.args[position], term.args[position]
            if ours is v:
                yield theirs
            elif (
                v.is_integer and ours.is_integer and theirs.is_integer and (looks_back or not has_direct_use)
            ):
                solved = root(ours - theirs, v)
                yield from (
                    [whole(solved) or solved] if solved and solved.free.isdisjoint(clause.variables) else []
                )
    if v.type is REAL and not has_direct_use:
        yield from [x for x in opened if x.type is REAL][:2]
    if v.is_integer and not uses:
        yield from [x for x in opened if x.is_integer][:1]
    sets = [need.args[1] for need in clause.conditions if need.op == "in" and need.args[0] is v]
    if v not in clause.proof.conclusion.free:  # as in a mean that is granted inside another
        yield from (app("variate", *each.args) for each in sets if each.op == "support")
    yield from (term.args[0] for term in sight if term.op == "in" and term.args[1] in sets)
    if is_matrix(v) and not sets and not has_direct_use:
        yield from points


def clauses_in(context: Context, fact: Proof) -> list[Clause]:
    found: list[Clause] = context.search.shared.get(fact) or list(clauses_of(fact))
    context.search.shared[fact] = found
    return found


def instances_at(
    context: Context,
    clause: Clause,
    sight: Collection[Term],
    points: Sequence[Term] = (),
    looks_back: bool = False,
) -> Iterator[Proof]:
    """Only those whose conditions hold, unless the fact has no variable.

    With `looks_back`, a fact on w(t + 1) and w(t) is also taken one step before each w in sight.
    """
    opened = [v for v in context.variables if v.type.is_number and v in sight and not v.is_random][::-1]
    choices = [
        [x for x in dict.fromkeys(_values(clause, v, sight, points, opened, looks_back)) if fits(v, x)][
            :_MAX_VALUES
        ]
        for v in clause.variables
    ]
    for values in islice(product(*choices), _MAX_INSTANCES):
        found = instances(context, clause, dict(zip(clause.variables, values, strict=True)), ())
        yield from (fact for fact in found if fact.conclusion.op != "implies" or not values)
