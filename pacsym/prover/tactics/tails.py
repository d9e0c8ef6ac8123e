"""Bounds on a probability: Markov's inequality on a likely variable, Hoeffding's, and second moments."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import product

from pacsym.kernel import Proof
from pacsym.kernel.polynomials import TooLarge
from pacsym.prover.facts import atom_facts, signs
from pacsym.prover.facts.instances import quantified_facts, rule_of_fact
from pacsym.prover.facts.normal import opened, simplified, spelt_out
from pacsym.prover.facts.ranges import thresholds
from pacsym.prover.goals import apply_lemma, prove
from pacsym.prover.state.registry import BOUND
from pacsym.prover.state.scope import Scope
from pacsym.prover.state.search_state import Stuck
from pacsym.prover.symbolic.algebra import atoms, combination, gap, nested_atoms, replace, tidy
from pacsym.terms.logic import in_range, le
from pacsym.terms.substitution import function
from pacsym.terms.term import ZERO, Term, app, free_variables, num
from pacsym.terms.types import REAL

_WORK_FOR_A_BOUND = 120


@BOUND.register("<", "<=", cost=20)
def tail_bounds(scope: Scope, goal: Term) -> Iterator[Proof]:
    """Facts `c*Pr(A) <= E(Y)`, for the probabilities in the goal."""
    for chance in (atom for atom in atoms(goal) if atom.op == "Pr"):
        for variable, level in dict.fromkeys([*_written(goal, chance), *_usual(scope, goal, chance.args[0])]):
            with suppress(Stuck, TooLarge):
                with scope.search.at_most(_WORK_FOR_A_BOUND):
                    bound = _markov(scope.steady, chance.args[0], variable, level)
                yield bound


def _markov(scope: Scope, event: Term, variable: Term, level: Term) -> Proof:
    """A product of independent factors need not be known to have a mean, if each factor has one."""
    try:
        mean = prove(scope, app("has_mean", variable), 0)
    except Stuck:
        if variable.op == "exp" and (line := _line(variable.args[0]))[0].op == "sum":
            (i, body, low, high), weight, rest = line[0].args, *line[1:]
            variable, level = app("prod", i, app("exp", weight * body), low, high), level / app("exp", rest)
        if variable.op != "prod":
            raise
        return apply_lemma(scope, "markov_of_product", 1, A=event, c=level, **spelt_out(variable, "Z"))
    return apply_lemma(scope, "markov_on_event", 1, mean, A=event, X=variable, c=level)


@BOUND.register("<", "<=", cost=10)
def second_moment_bounds(scope: Scope, goal: Term) -> Iterator[Proof]:
    """Cauchy-Schwarz, where the goal has the mean of a square beside a probability."""
    present = nested_atoms(goal)
    bodies = [atom.args[0] for atom in present if atom.op == "E"]
    roots = [body.args[0] for body in bodies if body.op == "^" and body.args[1] is num(2)]
    for x, event in product(roots, [atom.args[0] for atom in present if atom.op == "Pr"]):
        if x in event.args:
            with suppress(Stuck, TooLarge):
                yield apply_lemma(scope.steady, "second_moment_method", 1, X=x, A=event)


def hoeffding_bounds(scope: Scope, mean: Term) -> Iterator[Proof]:
    """For a tail, both tails or the generating function of a sum of bounded and independent terms."""
    (inside,), scope = mean.args, scope.steady
    if inside.op in ("<", "<=", "exp") and any(fact.conclusion.op == "independent" for fact in scope.facts):
        with suppress(Stuck, TooLarge):
            yield _hoeffding(scope, inside)


def _hoeffding(scope: Scope, inside: Term) -> Proof:
    total, weight, rest = _line(simplified(scope, gap(inside) if inside.is_formula else inside.args[0]))
    if total.op == "abs":
        level = tidy(-rest / weight)
        total, weight, _ = _line(total.args[0])
        values = _bounded_terms(scope, total)
        return apply_lemma(scope, "hoeffding_on_two_sided_event", 0, A=inside, w=weight, t=level, **values)
    values = _bounded_terms(scope, total)
    if not inside.is_formula:
        return apply_lemma(scope, "hoeffding_mgf", 0, t=weight, **values)
    level = simplified(scope, -rest - weight * app("E", total))
    return apply_lemma(scope, "hoeffding_on_event", 0, A=inside, w=weight, t=level, **values)


def _bounded_terms(scope: Scope, total: Term) -> dict[str, Term]:
    """A sum's terms and range, and each term's value at the two ends of its random part."""
    if total.op != "sum":
        raise Stuck
    i, (body,) = opened(scope, [total])
    member = _line(body)[0]
    facts = atom_facts.about(scope.assuming(in_range(i, *total.outside)), [le(0, member)], 0)
    ends = [end for end in thresholds([fact.conclusion for fact in facts], member) if not end.is_random]
    if len(ends) < 2:
        raise Stuck
    lo, hi = (function((i,), replace(body, member, end)) for end in ends[:2])
    return {**spelt_out(total, "X"), "lo": lo, "hi": hi}


def _line(term: Term) -> tuple[Term, Term, Term]:
    """The one random atom of a term that is linear in it, its weight, and the rest."""
    random = [atom for atom in atoms(term) if atom.is_random]
    if len(random) != 1 or not (found := combination(term, random)):
        raise Stuck
    return random[0], found[0][random[0]], found[1]


def _written(goal: Term, chance: Term) -> Iterator[tuple[Term, Term]]:
    for mean in (atom for atom in atoms(goal) if atom.op == "E") if goal.op in ("<", "<=") else ():
        found = combination(gap(goal), [chance, mean])
        if found and found[1] is ZERO:
            yield mean.args[0], tidy(-found[0][chance] / found[0][mean])


def _usual(scope: Scope, goal: Term, event: Term) -> Iterator[tuple[Term, Term]]:
    if event.op not in ("<", "<=") or event.args[0].is_random:
        return
    level, variable = event.args
    exponentials = [atom for atom in atoms(goal) if atom.op == "exp"]
    for rate in free_variables(*exponentials):
        is_free = rate.type is REAL and rate not in event.free
        if is_free and signs.of_term(scope, rate).weak > 0:
            yield app("exp", rate * variable), app("exp", rate * level)
    quantified = [v for fact in quantified_facts(scope) for v in rule_of_fact(fact.conclusion).variables]
    if level is not ZERO and any(v.type is REAL for v in quantified):
        for power in exponentials:  # the best rate, if a fact bounds the generating function by a Gaussian's
            rate = tidy(-2 * power.args[0] / level)
            yield app("exp", rate * variable), app("exp", rate * level)
    if not exponentials:
        yield (variable.args[0] if variable.op == "abs" else variable) ** 2, level**2
        yield variable, level
