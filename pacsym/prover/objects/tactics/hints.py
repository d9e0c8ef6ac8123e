"""Turns the lemmas that a step names into facts, at the step itself and at each goal inside it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from pacsym.kernel import Proof
from pacsym.prover.conditional_facts import says_means_exist
from pacsym.prover.facts.normal import conclusion_of
from pacsym.prover.facts.ranking import Guess
from pacsym.prover.hints import as_value
from pacsym.prover.objects.core.context import FAILURES, STRUCTURE, Context
from pacsym.prover.objects.core.guesses import facts_in_sight, guesses
from pacsym.prover.objects.core.intake import reduction
from pacsym.prover.objects.core.lemmas import Reading, has_conditions, readings
from pacsym.prover.objects.core.rewriting import forward, rewritten
from pacsym.prover.objects.tactics.normal_forms import CHOICES
from pacsym.prover.state.registry import DEEP
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.matching import Binding
from pacsym.prover.symbolic.reduction import reduced
from pacsym.terms.claim import UseLemma
from pacsym.terms.core import core
from pacsym.terms.logic import conjuncts
from pacsym.terms.shapes import size_variables
from pacsym.terms.substitution import fits, fresh
from pacsym.terms.term import Term, var
from pacsym.terms.unification import types_given

_MARGIN = 8  # of score, within which an instance may stand in for the best one


def _readings(context: Context, hint: UseLemma, goal: Term) -> Iterator[tuple[Reading, Binding]]:
    """The lemma at its likely types, with the values that the hint gives."""
    variables = {variable.name: variable for variable in context.search.lemmas[hint.name].variables}
    values = [(name, core(value)) for name, value in hint.values]
    lemma = context.search.lemmas[hint.name]
    sizes = size_variables([*lemma.assumptions, lemma.goal])
    types = types_given(variables, values) | {d: x for name, x in values for d in sizes if d.name == name}
    for reading in readings(context.search, hint.name, goal, facts_in_sight(context), types):
        unknown = {o.name: v for o, v in zip(reading.rule.originals, reading.rule.variables, strict=True)}
        given = {
            unknown[name]: reduced(as_value(unknown[name], x, {})) for name, x in values if name in unknown
        }
        if all(fits(variable, value) for variable, value in given.items()):
            yield reading, given


def _likeliest(context: Context, hint: UseLemma, goal: Term) -> list[tuple[Reading, Guess]]:
    found = []
    for reading, given in _readings(context, hint, goal):
        is_given = len(given) == len(reading.rule.variables)
        is_first = "hinted" not in context.used
        ranked = guesses(context, reading, goal, given)
        # The parts of a compound goal will have their own turn, with more to match.
        waits = goal.op in ("and", "forall")
        found += [
            (reading, g)
            for g in ranked
            if is_given
            or g.states_goal
            or (not waits and (g.covers or (is_first and (g.score > 0 or hint.values))))
        ]
        if any(guess.states_goal for guess in ranked):
            break
    found.sort(key=lambda pair: -pair[1].score)
    return [pair for pair in found if pair[1].score >= found[0][1].score - _MARGIN]


def _concluded(context: Context, instance: Proof, depth: int) -> Proof:
    """An unproved condition stays, for the cases in which it holds, unless it is that a mean exists."""
    if not has_conditions(context.search, instance):
        return instance
    proofs: list[Proof] = []
    kept: list[Term] = []
    for condition in sorted(conjuncts(instance.conclusion.args[0]), key=says_means_exist):
        if says_means_exist(condition):
            proofs.append(context.maybe(condition, min(depth, 2)) or context.prove(condition, 1))
            continue
        try:
            proofs.append(context.maybe(condition) or context.gradually(condition, depth))
        except FAILURES:
            if kept or condition.op == "forall":
                raise
            kept.append(condition)
            proofs.append(inferences.assume(condition))
    conclusion = conclusion_of(instance, *proofs)
    return inferences.discharge(kept[0], conclusion) if kept else conclusion


def _conclusions(context: Context, hint: UseLemma, goal: Term, depth: int) -> Iterator[Proof]:
    others = context.hinting(tuple(other for other in context.hints if other != hint))
    covered: frozenset[int] | None = None
    for reading, guess in context.cached(("guesses", hint, goal), lambda: _likeliest(context, hint, goal))[
        : 1 + 2 * depth
    ]:
        if covered is None or not guess.covers <= covered or depth > 2:
            with suppress(*FAILURES):
                fact = _concluded(others, reading.instance(context.search, guess.binding), depth)
                fact = forward(fact, reduction(context.search, fact.conclusion))
                yield fact
                yield forward(fact, rewritten(others, fact.conclusion, CHOICES))
                if fact.conclusion.op != "implies":
                    covered = guess.covers.union(covered or ())
                    if guess.states_goal:
                        return


@STRUCTURE.register(cost=15, depths=DEEP)
def by_hints(context: Context, goal: Term, depth: int) -> Proof | None:
    """Each hint may use the conclusions of those before it, and the others for its conditions."""
    if not context.hints or goal.op in ("implies", "surely") or ("hinted", goal, depth) in context.used:
        return None
    inner = context
    for hint in context.hints:
        inner = inner.knowing(list(_conclusions(inner, hint, goal, depth)))
        if known := inner.lookup(goal):
            return known
    inner = inner.knowing([], ("hinted", goal, depth))
    return (inner if goal.op in ("and", "forall") else inner.knowing([], "hinted")).prove(goal, depth)


def general_forms(context: Context, goal: Term) -> Iterator[Proof]:
    """A hint's lemma for all values of its variables, where those are neither functions nor random."""
    for hint in context.hints:
        for reading, given in list(_readings(context, hint, goal))[:1]:
            rest = [v for v in reading.rule.variables if v not in given]
            if rest and all(variable.type.is_data for variable in rest):
                free = {v: fresh(var(f"%v{n}", v.type), *context.variables) for n, v in enumerate(rest)}
                with suppress(*FAILURES):
                    fact = reading.instance(context.search, given | free)
                    for variable in reversed(free.values()):
                        fact = inferences.generalize(variable, fact)
                    yield fact
