"""Induction on an integer variable, from a lower bound that the facts give."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from pacsym.kernel import Proof
from pacsym.prover.facts.instances import instance_of_fact, quantified_facts, rule_of_fact
from pacsym.prover.facts.ranges import numeric_range, stated_thresholds
from pacsym.prover.goals import Inequality, by_cases, first, prove
from pacsym.prover.state.registry import FORMULA, INEQUALITY, Prover, has_atom
from pacsym.prover.state.scope import Scope
from pacsym.prover.state.search_state import Stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import atoms, nested_atoms, whole
from pacsym.terms.logic import all_of, implies, le
from pacsym.terms.substitution import fresh, substitute
from pacsym.terms.term import TRUE, Term, app, free_variables

_RECURSIVE = frozenset({"sum", "prod", "iterate", "factorial", "binomial", "^"})


def starts(scope: Scope, k: Term) -> Iterator[Proof]:
    """Proofs of `start <= k`, for the largest starts first."""
    symbolic = [whole(end + shift) for end in stated_thresholds(scope, k) if end.free for shift in (1, 0)]
    for start in filter(None, symbolic):
        with suppress(Stuck):
            yield prove(scope, le(start, k), 0)
    if low := numeric_range(scope, k)[0]:
        yield low.proof


def _is_recursive(scope: Scope, atom: Term) -> bool:
    """An unknown sequence is, if a quantified fact relates two of its terms."""
    if atom.op != "call":
        return atom.op in _RECURSIVE
    rules = [rule_of_fact(fact.conclusion) for fact in quantified_facts(scope)]
    return any(sum(t.op == "call" and t.args[0] is atom.args[0] for t in r.triggers) > 1 for r in rules)


@FORMULA.register(cost=80, levels=1)
def by_induction(scope: Scope, formula: Term, depth: int) -> Proof:
    """Unasked, on a variable that counts the terms of a sum, the factors of a product, or iterations."""
    if "induction" in scope.used or formula.op not in ("<", "<=", "="):
        raise Stuck
    if not any(_is_recursive(scope, atom) for atom in atoms(formula)):
        raise Stuck
    counting = [atom for atom in nested_atoms(formula) if _is_recursive(scope, atom)]
    counts = [atom.args[{"iterate": 2}.get(atom.op, -1)] for atom in counting]
    variables = [v for v in free_variables(*counts) if v.is_integer and not v.parameters]
    exponents = frozenset().union(*[atom.free for atom in atoms(formula) if atom.op in ("exp", "^")])
    variables.sort(key=lambda k: (k not in exponents, -sum(k in atom.free for atom in counting)))
    return first(partial(by_induction_on, scope, formula, k, depth, prove) for k in variables[:2])


@INEQUALITY.register(cost=45, levels=1, when=has_atom("factorial", "iterate", "call"))
def by_induction_first(scope: Scope, goal: Inequality, depth: int) -> Proof:
    return by_induction(scope, goal.formula, depth)


def by_induction_on(
    scope: Scope, formula: Term, k: Term, depth: int, then: Prover, hinted: bool = False
) -> Proof:
    others = [v for v in free_variables(formula) if v is not k and not v.parameters and not v.is_random]
    families = [[], [v for v in others if v.is_integer], others] if hinted else [[]]
    varying = [family for n, family in enumerate(families) if family not in families[:n]]
    bounds = list(starts(scope, k))[:2] if k.is_integer else []
    return first(
        partial(_induct, scope, formula, start, family, depth, then) for family in varying for start in bounds
    )


def _induct(
    scope: Scope, formula: Term, bound: Proof, varying: list[Term], depth: int, then: Prover
) -> Proof:
    """The assumptions on the variable, and on those that vary with it, go into the statement."""
    start, k = bound.conclusion.args
    if not start.free.isdisjoint(varying):
        raise Stuck
    carried = [fact for fact in scope.assumed if not fact.conclusion.free.isdisjoint([k, *varying])]
    carried = [fact for fact in carried if fact.conclusion is not bound.conclusion]
    renamed: dict[Term, Term] = {}
    for variable in (k, *varying):
        renamed[variable] = fresh(variable, *scope.variables, *renamed.values())
    j, *fellows = renamed.values()
    condition = substitute(all_of(fact.conclusion for fact in carried), renamed)
    statement = implies(condition, substitute(formula, renamed))
    for fellow in reversed(fellows):
        statement = app("forall", fellow, statement)

    inner = scope.marked("induction")
    at_start = inner.marked(("base", k, start, *varying))
    at_start.aliases = ({**renamed, k: start},)
    base = then(at_start, substitute(statement, {j: start}), depth)
    hypothesis = app("and", le(start, j), statement)
    following = substitute(statement, {j: j + 1})
    inner = inner.with_variable(j).assuming(hypothesis)
    inner.aliases = ({**renamed, k: j + 1}, renamed)
    if fellows or condition is TRUE:
        step = then(inner, following, depth)
    else:
        step = _step(inner, condition, following, depth, then)
    heredity = inferences.for_each(j, hypothesis, step)
    conclusion = app("forall", j, app("implies", le(start, j), statement))
    each = Proof("induction", conclusion, (base, heredity))
    result = inferences.modus_ponens(inferences.specialize(each, k), bound)
    return inferences.linear(formula, instance_of_fact(result, varying) if varying else result, *carried)


def _step(scope: Scope, before: Term, following: Term, depth: int, then: Prover) -> Proof:
    """The hypothesis is of use only where its own assumptions held."""
    condition, goal = following.args
    inner = scope.assuming(condition)

    def with_hypothesis(case: Scope, formula: Term, left: int) -> Proof:
        with suppress(Stuck):
            held = prove(case, before, 0)
            hypothesis = scope.assumed[-1]
            case = case.knowing([inferences.modus_ponens(hypothesis, held)])
        return then(case, formula, left)

    try:
        prove(inner, before, 0)
    except Stuck:
        return inferences.discharge(condition, by_cases(inner, goal, before, depth, with_hypothesis))
    return inferences.discharge(condition, with_hypothesis(inner, goal, depth))
