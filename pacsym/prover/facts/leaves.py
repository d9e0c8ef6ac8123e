"""Chooses the premises of an arithmetic leaf, asks the solver within a budget, and drops those unused."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

from pacsym.kernel import Proof
from pacsym.kernel.polynomials import degree
from pacsym.kernel.ratios import ratio_of
from pacsym.kernel.rules import only_regroups
from pacsym.kernel.solver import Solver
from pacsym.prover.facts import atom_facts, multipliers, signs, unbounded
from pacsym.prover.state.registry import SIDE_CONDITION
from pacsym.prover.state.scope import Scope
from pacsym.prover.state.search_state import or_stuck
from pacsym.prover.symbolic.algebra import atoms, gap, nested_atoms, relations, takes_a_mean
from pacsym.terms.term import RELATIONS, Term

_SOLVER_UNITS = 1_500  # z3's units of work in one of ours
_LINEAR_WORK = 200
_QUICK_WORK = 6
_WORK_FOR_BOTH_SOLVERS = 60
_MAX_FACTS = 60
_MAX_NONLINEAR_DEGREE = 40
# The steps of a theorem ask much the same. Only a linear answer is free of what z3 was asked before.
_LINEAR_SOLVER = Solver("linear")
_decide_linear = lru_cache(maxsize=5_000)(_LINEAR_SOLVER.decide)
_UNITS_FOR_A_CORE = _LINEAR_WORK * _SOLVER_UNITS


def _ask(
    scope: Scope, goal: Term, premises: Iterable[Proof], method: str, work: int, is_sign: bool = False
) -> Proof | str:
    """The leaf, or else the solver's answer. A mere sign is not worth a search for a contradiction."""
    distinct = {premise.conclusion: premise for premise in premises}
    for premise in signs.nonzero_guards(scope, goal, *distinct, required=False):
        distinct.setdefault(premise.conclusion, premise)
    search, key = scope.search, (tuple(distinct), goal, method)
    answer, spent = search.answers.get(key, ("unknown", 0))
    if answer == "unknown" and spent < work:
        search.spend(0.3 + sum(formula.size for formula in (goal, *distinct)) / 300)
        if is_sign and unbounded.can_escape(goal, key[0]):
            answer = "sat"
        else:
            decide = _decide_linear if method == "linear" else search.solvers[method].decide
            answer = decide(key[0], goal, work * _SOLVER_UNITS)
        search.answers[key] = answer, work
        search.spend(work if answer == "unknown" else 0 if method == "linear" else 2)
    if answer != "unsat":
        return answer
    leaf = Proof("arithmetic", goal, tuple(distinct.values()), name=method)
    search.untrimmed.add(leaf)
    return leaf


def _is_nonlinear(formulas: Iterable[Term]) -> bool:
    """Whether there are products for a nonlinear solver to work on, and not of too high a degree."""
    degrees = list(map(_degrees, formulas))
    return all(one <= _MAX_NONLINEAR_DEGREE for one, _ in degrees) and any(whole > 1 for _, whole in degrees)


@lru_cache(maxsize=10_000)
def _degrees(formula: Term) -> tuple[int, int]:
    """The highest of a factor, and of a whole relation."""
    products = [ratio_of(gap(relation)).powers for relation in relations(formula)]
    return (
        max([degree(p) for powers in products for p in powers], default=0),
        max([sum(degree(p) * abs(k) for p, k in powers.items()) for powers in products], default=0),
    )


def solve(
    scope: Scope, goal: Term, premises: Sequence[Proof], work: int = 0, linear: bool = True
) -> Proof | None:
    """Linear arithmetic; then, given some `work`, the two nonlinear solvers."""
    answer = _ask(scope, goal, premises, "linear", _LINEAR_WORK) if linear else "unknown"
    if isinstance(answer, str) and work and _is_nonlinear([goal, *[p.conclusion for p in premises]]):
        answer = _ask(scope, goal, premises, "nonlinear", work)
        if answer == "unknown" and work >= _WORK_FOR_BOTH_SOLVERS:
            answer = _ask(scope, goal, premises, "mixed", work // 4)
    return None if isinstance(answer, str) else answer


def conclude(scope: Scope, goal: Term, *premises: Proof, work: int = 0) -> Proof:
    """The goal from just these premises. Without `work`, by linear arithmetic."""
    return or_stuck(solve(scope, goal, premises, work))


def near_facts(scope: Scope, goal: Term) -> list[Proof]:
    """The facts that bring in no new atom."""
    inside = set(nested_atoms(goal))
    return [f for f in scope.facts if (own := atoms(f.conclusion)) and inside.issuperset(own)][-_MAX_FACTS:]


def related_facts(scope: Scope, goal: Term) -> list[Proof]:
    """The facts joined to the goal by shared variables, the nearest first if there are too many."""
    if not goal.free:
        return scope.facts[-_MAX_FACTS:]
    reached, chosen = set(goal.free), dict.fromkeys(near_facts(scope, goal))
    while len(chosen) < _MAX_FACTS:
        more = [f for f in scope.facts if f not in chosen and not reached.isdisjoint(f.conclusion.free)]
        if not more:
            break
        chosen |= dict.fromkeys(more[len(chosen) - _MAX_FACTS :])
        reached.update(*[fact.conclusion.free for fact in more])
    return [fact for fact in scope.facts if fact in chosen]


def premises_for(scope: Scope, goal: Term, facts: Sequence[Proof], detail: int) -> list[Proof]:
    return [*facts, *atom_facts.about(scope, [goal, *[fact.conclusion for fact in facts]], detail)]


def as_written(scope: Scope, goal: Term) -> Proof | None:
    """With no atom looked into: normal forms can hide that a fact is just what is needed."""
    ours = {atom for atom in atoms(goal) if atom.op != "var"}
    if not ours:
        return None
    stated = [fact for formula, fact in scope.stated.items() if formula.op in RELATIONS][-_MAX_FACTS:]
    if not ours <= {atom for fact in stated for atom in atoms(fact.conclusion)}:
        return None
    return solve(scope, goal, stated, 4)


def _is_plain(formula: Term) -> bool:
    return bool(atoms(formula)) and all(atom.op == "var" for atom in atoms(formula))


def _is_about_an_index(goal: Term) -> bool:
    return any(variable.name.startswith("%i") for variable in goal.free)


def quickly(scope: Scope, goal: Term, nonlinear: bool = True) -> Proof | None:
    """For side conditions. Most are about variables alone, and so are the facts that settle them."""
    if _is_plain(goal):
        facts = related_facts(scope, goal)
        plain = [fact for fact in facts if _is_plain(fact.conclusion)]
        doubtful = scope.contradicts(goal)
        if not doubtful and (proof := solve(scope, goal, plain, _QUICK_WORK * nonlinear)):
            return proof
        if all(variable.is_integer for variable in goal.free):  # A mean seldom bears on a count.
            chancy = [f for f in facts if f.conclusion.is_random or takes_a_mean(f.conclusion)]
            if _is_about_an_index(goal) or all(goal.free.isdisjoint(atoms(f.conclusion)) for f in chancy):
                facts = [fact for fact in facts if fact not in chancy]
        # Only a fact that has one of the variables outside any atom could overrule the samples.
        reach = atoms if doubtful else nested_atoms
        if all(goal.free.isdisjoint(reach(fact.conclusion)) for fact in facts if fact not in plain):
            return None
    related = premises_for(scope, goal, related_facts(scope, goal), 0)
    answer = _ask(scope, goal, related, "linear", _LINEAR_WORK, is_sign=True)
    proof = None if isinstance(answer, str) else answer
    if not proof and len(atoms(goal)) == 2 and all(atom.op in ("exp", "log") for atom in atoms(goal)):
        proof = solve(scope, goal, premises_for(scope, goal, related_facts(scope, goal), 1))
    if proof or not nonlinear or scope.contradicts(goal):
        return proof
    if not _is_nonlinear([goal, *[fact.conclusion for fact in related]]):
        return None
    answer = _ask(scope, goal, related, "nonlinear", _QUICK_WORK, is_sign=True)
    if answer == "unknown":  # Fewer facts make an easier question, but cannot undo a model.
        near = premises_for(scope, goal, near_facts(scope, goal), 0)
        return solve(scope, goal, near, _QUICK_WORK, False)
    return None if isinstance(answer, str) else answer


def thoroughly(scope: Scope, goal: Term, depth: int, linear_only: bool = False) -> Proof | None:
    """More facts about the atoms, and more work, the deeper the search may go."""
    near, related = near_facts(scope, goal), related_facts(scope, goal)
    work = (12, 20, 60, 60, 150, 300)[min(depth, 5)]
    rounds = [(related, 0, 0), (related, 1, 0), (near, 0, work), (related, 0, work)]
    if depth:
        rounds += [(near, 1, work), (related, 1, work)]
    for facts, detail, allowed in rounds[:1] if linear_only else rounds:
        if proof := solve(scope, goal, premises_for(scope, goal, facts, detail), allowed, not allowed):
            return proof
    return None


def needed(leaf: Proof) -> tuple[Proof, ...]:
    if len(leaf.premises) < 2 or leaf.name != "linear":
        return leaf.premises
    text = _LINEAR_SOLVER.translate([p.conclusion for p in leaf.premises], leaf.conclusion, named=True)
    answer = _LINEAR_SOLVER.run(f"{text}(check-sat)(get-unsat-core)", _UNITS_FOR_A_CORE)
    if not answer.startswith("unsat"):
        return leaf.premises
    core = tuple(leaf.premises[n] for n in sorted(map(int, re.findall(r"p(\d+)", answer))))
    if len(core) == len(leaf.premises):
        return core
    # A premise outside the core may still be what made the kernel state a product's sign.
    question = tuple(premise.conclusion for premise in core), leaf.conclusion
    is_enough = multipliers.certificate(*question) or _decide_linear(*question, _UNITS_FOR_A_CORE) == "unsat"
    return core if is_enough else leaf.premises


def _with_multipliers(step: Proof) -> Proof:
    if step.rule != "arithmetic" or step.name != "linear" or step.terms or only_regroups(step):
        return step
    premises = tuple(premise.conclusion for premise in step.premises)
    return replace(step, terms=multipliers.certificate(premises, step.conclusion))


def trim(proof: Proof, candidates: set[Proof]) -> Proof:
    """Without the premises that its leaves do not need, so that it lists only what it rests on.

    Each linear leaf gets its multipliers.
    """
    kept: dict[Proof, tuple[Proof, ...]] = {}
    pending = [proof]
    while pending:
        step = pending.pop()
        if step not in kept:
            kept[step] = needed(step) if step in candidates else step.premises
            pending += kept[step]
    rebuilt: dict[Proof, Proof] = {}
    for step in proof.inferences():
        if step in kept:
            premises = tuple(rebuilt[premise] for premise in kept[step])
            rebuilt[step] = _with_multipliers(
                Proof(step.rule, step.conclusion, premises, step.terms, step.name)
            )
    return rebuilt[proof]


SIDE_CONDITION.register()(quickly)  # No decorator, which would hide the default from type checks.
