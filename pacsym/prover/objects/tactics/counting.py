"""Counts and sums over finite sets: member by member of one set that holds them all, or along a list."""

from __future__ import annotations

from pacsym.kernel import Proof
from pacsym.prover.objects.core.abstraction import by_abstraction, numeric_facts
from pacsym.prover.objects.core.context import OBJECTS, Context
from pacsym.prover.objects.core.intake import reduction
from pacsym.prover.objects.core.lemmas import apply
from pacsym.prover.objects.core.lookup import facts_on
from pacsym.prover.objects.core.rewriting import Laws, backward, chained, forward, mentions, result, rewritten
from pacsym.prover.objects.tactics.existence import values_of
from pacsym.prover.objects.tactics.linearity import at_each_point
from pacsym.prover.objects.tactics.structure import obtained, without_name
from pacsym.prover.state.registry import DEEP, has_atom
from pacsym.prover.state.search_state import Stuck, or_stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import atoms, combination, gap, nested_atoms, replace
from pacsym.prover.symbolic.reduction import reduced
from pacsym.terms.logic import eq
from pacsym.terms.substitution import alpha_normal, fresh
from pacsym.terms.term import RELATIONS, ZERO, Term, app, subterms, var

_MAX_SETS = 8
_FOLDS = ("sum_over", "prod_over")


@OBJECTS.register("<=", cost=44, depths=DEEP, when=has_atom("card", "sum_over"))
def by_members(context: Context, goal: Term, depth: int) -> Proof:
    """Each count is a sum of zeros and ones over the union of the sets."""
    counted = [atom for atom in atoms(goal) if atom.op in ("card", "sum_over")]
    counted = [atom for atom in counted if atom.outside[0].type is counted[0].outside[0].type]
    sets = list(dict.fromkeys(atom.outside[0] for atom in counted))
    if not 1 < len(sets) <= _MAX_SETS:
        raise Stuck
    x = fresh(var("x", sets[0].type.value.parts[0]), *sets)
    union = reduced(app("set", x, app("or", *[app("in", x, each) for each in sets])))
    plain, equations = alpha_normal(goal), []
    or_stuck(combination(gap(goal), counted))
    for atom in counted:
        values = {"H": atom.args[0]} if atom.op == "card" else values_of(atom)
        law = apply(context, f"{atom.op}_inside", U=union, **values)
        equations.append(
            chained(
                list(
                    filter(
                        None,
                        [
                            inferences.linear(eq(atom, result(law)), law),
                            reduction(context.search, result(law)),
                        ],
                    )
                )
            )
        )
        plain = replace(plain, atom, result(equations[-1]))
    weights, _ = or_stuck(combination(gap(plain), [alpha_normal(result(equation)) for equation in equations]))
    return inferences.transport(
        at_each_point(context, plain, weights, ZERO, depth), alpha_normal(goal), equations
    )


@OBJECTS.register(*RELATIONS, cost=72, depths=range(2, 100))
def by_listing(context: Context, goal: Term, depth: int) -> Proof:
    """A sum over a finite set is one over 1..card(H), and so all that is known of those applies."""
    facts = [fact.conclusion for fact in facts_on(context, [goal])]
    known = set(context.variables)
    sets = [p.outside[0] for p in subterms(goal, *facts) if p.op in _FOLDS and p.outside[0].free <= known]
    if not sets or not mentions(goal, ("card", *_FOLDS)):
        raise Stuck
    return _along_lists(context, goal, dict.fromkeys(list(dict.fromkeys(sets))[:2]), depth)


def _suprema(goal: Term) -> list[Term]:
    return [atom for atom in nested_atoms(goal) if atom.op == "sup"]


def _along_lists(context: Context, goal: Term, lists: dict[Term, Context | None], depth: int) -> Proof:
    for H in (H for H, named in lists.items() if named is None):
        exists = apply(context, "finite_listed", H=H)
        inner = obtained(context, exists)
        return without_name(exists, inner, _along_lists(inner, goal, lists | {H: inner}, depth))

    def listed(here: Context, fold: Term) -> Proof | None:
        named = lists.get(fold.outside[0])
        if named is None or named.opened is None:
            return None
        values = values_of(fold) | {"L": named.opened, "n": app("card", fold.outside[0])}
        return apply(here, f"{fold.op}_def", **values)

    laws = Laws(frozenset(_FOLDS), listed, frozenset({"forall", "sum", "prod"}), keeps_grants=False)
    equation = rewritten(context, goal, laws)
    new = result(equation) if equation else goal
    stated = [fact for fact in facts_on(context, [goal]) if mentions(fact.conclusion, _FOLDS)]
    inner = context.knowing([forward(fact, rewritten(context, fact.conclusion, laws)) for fact in stated])
    inner = inner.knowing(
        [*inner.news, *[apply(inner, "le_sup", **values_of(top)) for top in _suprema(goal)]]
    )
    facts = numeric_facts(inner, [new, *[fact.conclusion for fact in inner.news]])
    proof = by_abstraction(inner, new, [f for f in facts if not mentions(f.conclusion, _FOLDS)], depth)
    return backward(equation, proof) if equation else proof
