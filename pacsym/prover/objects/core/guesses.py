"""The instances of a lemma that a goal and its facts suggest."""

from __future__ import annotations

from collections.abc import Iterator

from pacsym.prover.conditional_facts import says_means_exist, waits_for_means
from pacsym.prover.facts.ranking import Guess, Ranking, clauses
from pacsym.prover.objects.core.context import Context
from pacsym.prover.objects.core.lemmas import Reading
from pacsym.prover.symbolic.matching import Binding, as_function
from pacsym.terms.substitution import fits
from pacsym.terms.term import Term

_MAX_FACTS = 24
_WORK_FOR_A_MATCH = 0.05


def _content(formula: Term) -> Iterator[Term]:
    """Past the means that a fact waits for. That a mean exists is a poor clue, but the terms in it may do."""
    if not says_means_exist(formula):
        yield formula.args[1] if waits_for_means(formula) else formula


def facts_in_sight(context: Context) -> list[Term]:
    return [part for fact in context.facts.all for part in _content(fact.conclusion)][-_MAX_FACTS:]


def guesses(context: Context, reading: Reading, goal: Term, given: Binding) -> list[Guess]:
    """The best first. A variable that nothing else fixes takes the value of its namesake."""
    rule = reading.rule
    points = [v for v in reversed(context.variables) if v in goal.free and not v.parameters][:3]
    facts = list(dict.fromkeys(c for f in facts_in_sight(context) for c in (f, *clauses(f, points))))
    ours = {variable.name: as_function(variable) for variable in context.variables}
    pairs = zip(rule.variables, rule.originals, strict=True)
    named = {
        v: ours[original.name]
        for v, original in pairs
        if original.name in ours and fits(v, ours[original.name])
    }
    ranking = Ranking(rule, goal, (), facts)
    found = ranking.guesses(given, named)
    context.search.spend(0.5 + sum(map(len, ranking.matches.values())) * _WORK_FOR_A_MATCH)
    return found
