"""Where the facts speak of entries, the inner products and norms become sums over them."""

from __future__ import annotations

from pacsym.kernel import Proof
from pacsym.prover.objects.core.context import OBJECTS, STRUCTURE, Context
from pacsym.prover.objects.core.lemmas import apply, instance_of, last_condition, met
from pacsym.prover.objects.core.rewriting import Laws, backward, forward, mentions, result, rewritten
from pacsym.prover.state.registry import DEEP
from pacsym.prover.state.search_state import Stuck, or_stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.vectors.core.normaliser import definition_of
from pacsym.prover.vectors.laws.norms import square_of_size
from pacsym.terms.logic import eq, finite_range
from pacsym.terms.shapes import has_matrices, is_matrix, shape_of
from pacsym.terms.substitution import substitute
from pacsym.terms.term import ONE, RELATIONS, ZERO, Term, num

_MAX_ENTRIES = 4
_BY_ENTRIES = ("unit", "one_norm", "max_norm")


def _as_sum(context: Context, term: Term) -> Proof | None:
    if term.op == "^":
        return square_of_size(context, term.args[0]) if term.args[1] is num(2) else None
    if term.op != "dot":
        return definition_of(term)
    x, y = term.args
    if x.op == "identity":
        return apply(context, "trace_entries", A=y)
    if shape_of(x)[1] is not ONE:
        return apply(context, "dot_columns", A=x, B=y)
    if x.op != "unit":
        return None if y.op == "unit" else apply(context, "dot_entries", x=x, y=y)
    if y.op == "times" and shape_of(y.args[1])[0] is not ONE and y.args[1].op != "unit":
        return apply(context, "product_entries", A=y.args[0], x=y.args[1], i=x.args[0])
    return None


_ENTRIES = Laws(frozenset({"dot", "^", "one_norm", "max_norm"}), _as_sum)


def _speaks_of_entries(context: Context, goal: Term) -> bool:
    formulas = [goal, *[fact.conclusion for fact in context.facts.all]]
    has_numeral = any(p.op == "var" and is_matrix(p) and shape_of(p)[0].op == "num" for p in goal.free)
    return "entries" not in context.used and (has_numeral or any(mentions(f, _BY_ENTRIES) for f in formulas))


@OBJECTS.register(*RELATIONS, cost=43, depths=range(2, 100), when=has_matrices)
def by_entries(context: Context, goal: Term, depth: int) -> Proof:
    equation = rewritten(context, goal, _ENTRIES) if _speaks_of_entries(context, goal) else None
    if equation is None:
        raise Stuck
    stated = [fact for fact in context.facts.all if fact.conclusion.op in RELATIONS]
    inner = context.knowing(
        [forward(f, rewritten(context, f.conclusion, _ENTRIES)) for f in stated], "entries"
    )
    return backward(equation, inner.gradually(result(equation), depth))


@OBJECTS.register("same", cost=21, depths=range(2, 100), when=lambda goal: is_matrix(goal.args[0]))
def by_each_entry(context: Context, goal: Term, depth: int) -> Proof:
    if not _speaks_of_entries(context, goal):
        raise Stuck
    name = "vector_entries_ext" if shape_of(goal.args[0])[1] is ONE else "matrix_entries_ext"
    law = instance_of(context.search, name, A=goal.args[0], B=goal.args[1])
    return met(context, law, context.gradually(last_condition(law), depth))


@STRUCTURE.register("forall", cost=19, depths=DEEP, when=has_matrices)
def by_each_index(context: Context, goal: Term, depth: int) -> Proof | None:
    """Over the few entries of a vector of a known size."""
    low, high, body = finite_range(goal) or (ZERO, goal, goal)
    if not low.op == high.op == "num" or not low.is_integer or not 0 <= high.value - low.value < _MAX_ENTRIES:
        return None
    inner, each = context.under(goal)
    cases = []
    for index in map(num, range(int(low.value), int(high.value) + 1)):
        same = inferences.assume(eq(or_stuck(inner.opened), index))
        proof = context.gradually(substitute(body, {goal.bound[0]: index}), depth)
        cases.append(inferences.discharge(same.conclusion, inferences.transport(proof, each, [same])))
    return inner.closed(inferences.linear(each, *cases, *inner.news))
