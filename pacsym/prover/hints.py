"""Turns the lemmas that a step names into facts: finds their instances, and proves their conditions."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from pacsym.kernel import Proof
from pacsym.kernel.polynomials import TooLarge
from pacsym.kernel.statements import obligation
from pacsym.prover.facts import leaves
from pacsym.prover.facts.instances import condition_of, rule_of_lemma
from pacsym.prover.facts.ranking import Guess, Ranking, clauses
from pacsym.prover.goals import prove
from pacsym.prover.state.scope import Scope, split
from pacsym.prover.state.search_state import SearchState, Stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.matching import Binding, Matcher, as_function
from pacsym.terms.claim import Claim, Hint, UseLemma
from pacsym.terms.core import core
from pacsym.terms.logic import all_of, conjuncts
from pacsym.terms.substitution import SubstitutionError, alpha_normal, fits, function, substitute
from pacsym.terms.term import RELATIONS, Term, subterms, var

Prove = Callable[[Term], Proof]
_COMPOUND = frozenset({"forall", "implies", "and", "surely"})
_MARGIN = 8  # of score, within which an instance may stand in for the best one or add to it
_WORK_FOR_A_MATCH = 0.03


class LemmaHints:
    def __init__(self, search: SearchState, hints: Sequence[Hint], claim: Claim, known: Sequence[Term]):
        named = [hint for hint in hints if isinstance(hint, UseLemma) and hint.name in search.lemmas]
        named = named or list(_textbook_statements(search, core(claim.goal)))
        self.rules = {hint: rule_of_lemma(search.lemmas[hint.name]) for hint in named}
        self._search, self._goal, self._written = search, claim.goal, (*claim.assumptions, *known)
        self._guessed: dict[object, dict[UseLemma, list[Guess]]] = {}

    def apply(self, scope: Scope, goal: Term, depth: int) -> Scope | Proof:
        """Each hint may use the conclusions of those before it. One that states the goal is the answer."""
        for hint, rule in self.rules.items():
            # The parts of a compound goal will have their own turn, with more to match.
            waits = goal.op in _COMPOUND and len(hint.values) < len(rule.variables)
            found = []
            for fact in self.conclusions(hint, scope, goal, partial(prove, scope, depth=depth), waits, depth):
                for part in (fact, *inferences.parts(fact)):
                    if alpha_normal(part.conclusion) is alpha_normal(goal):
                        return part
                found.append(fact)
            scope = scope.knowing(found)
        return scope

    def conclusions(
        self, hint: UseLemma, scope: Scope, goal: Term, proved: Prove, whole: bool, depth: int
    ) -> Iterator[Proof]:
        """Of the best instance that applies, and of those that tie with it or speak of more of the goal.

        With `whole`, only of those that state the whole goal. A deep search tries weaker guesses too.
        """
        rule, lemma = self.rules[hint], self._search.lemmas[hint.name]
        if whole and {"call", goal.op}.isdisjoint(part.op for part in subterms(obligation(lemma))):
            return
        lead, covered = None, None
        for guess in self._guesses(scope, goal)[hint][: 3 + depth]:
            with suppress(Stuck):
                instance = self._search.instance(hint.name, rule.values_of(guess.binding))
                if (whole and not guess.states_goal) or not scope.plausible(condition_of(lemma, instance)):
                    continue
                lead = guess.score if lead is None else lead
                adds = guess.score >= lead - _MARGIN and (covered is None or not guess.covers <= covered)
                if adds or guess.score >= lead or depth >= 2 or hint.values:
                    yield inferences.detach(instance, proved)
                    covered = guess.covers.union(covered or ())

    def _guesses(self, scope: Scope, goal: Term) -> dict[UseLemma, list[Guess]]:
        """A hint may use what those before it conclude, and give what those after it need."""
        assumed = [fact.conclusion for fact in scope.assumed if fact.conclusion.op != "has_mean"]
        given = all_of([*map(core, self._written), *assumed])
        key = (goal, given, *[tuple(alias.items()) for alias in scope.aliases])
        if key not in self._guessed:
            indices = [v for v in reversed(scope.variables) if v in goal.free and not v.parameters][:3]
            facts = list(dict.fromkeys(c for f in conjuncts(given) for c in (f, *clauses(f, indices))))
            wishes = [[] if scope.aliases[0] else list(clauses(core(self._goal)))]
            for hint, rule in list(self.rules.items())[:0:-1]:
                best = self._ranked(hint, scope, Ranking(rule, goal, wishes[0], facts))[:1]
                parts = [substitute(p, g.binding) for g in best for p in (*rule.conditions, rule.conclusion)]
                wishes.insert(0, [*wishes[0], *clauses(all_of(parts))])
            found = {}
            for (hint, rule), wished in zip(self.rules.items(), wishes, strict=True):
                found[hint] = guesses = self._ranked(hint, scope, Ranking(rule, goal, wished, facts))
                for guess in (guess for guess in guesses if guess.score >= guesses[0].score):
                    facts += clauses(substitute(rule.conclusion, guess.binding))
            self._guessed[key] = found
        return self._guessed[key]

    def _ranked(self, hint: UseLemma, scope: Scope, ranking: Ranking) -> list[Guess]:
        """In the step of an induction on k, the author's k may mean k + 1 or k."""
        rule = self.rules[hint]
        unknown = {original.name: v for original, v in zip(rule.originals, rule.variables, strict=True)}
        uses = [u for u in subterms(self._goal, *self._written) if u.op == "defined" and len(u.args) == 1]
        names = [(term.name, term) for term in (*uses, *scope.variables) if term.free <= {*scope.variables}]
        found: dict[frozenset[tuple[Term, Term]], Guess] = {}
        for alias in scope.aliases:
            given, named = (
                {unknown[name]: as_value(unknown[name], x, alias) for name, x in pairs if name in unknown}
                for pairs in (hint.values, names)
            )
            for guess in ranking.guesses(given, {v: x for v, x in named.items() if fits(v, x)}):
                found.setdefault(frozenset(guess.binding.items()), guess)
        self._search.spend(0.3 + sum(map(len, ranking.matches.values())) * _WORK_FOR_A_MATCH)
        return sorted(found.values(), key=lambda guess: -guess.score)


def _textbook_statements(search: SearchState, goal: Term) -> Iterator[UseLemma]:
    """A step that is just a textbook bound names it. No tactic sees such a theorem, so no search uses it."""
    for side in goal.args if goal.op in RELATIONS else ():
        for key, _ in search.tagged("textbook", side.op):
            rule = rule_of_lemma(search.lemmas[key])
            if Matcher(rule.variables).match(rule.conclusion, goal, {}):
                yield UseLemma(key)


def as_value(variable: Term, value: Term, alias: Binding) -> Term:
    """A hint's value in core terms. A function's parameters take the types that the lemma declares."""
    if value.op == "lambda" and len(value.bound) == len(variable.parameters):
        typed = {old: var(f"%p{n}", variable.parameters[n]) for n, old in enumerate(value.bound)}
        with suppress(SubstitutionError):
            value = function(tuple(typed.values()), substitute(value.inside[0], typed))
    return substitute(as_function(core(value)), alias)


class AsWritten:
    """Steps that are just an earlier fact or a hinted lemma, as written. Those need no normal form."""

    def __init__(self, search: SearchState, variables: Iterable[Term], facts: Iterable[Proof]) -> None:
        self._scope = Scope(search, variables)
        self._scope.is_blind = True  # It has no facts to sample from.
        self.state(*facts)

    def state(self, *facts: Proof) -> None:
        for fact in facts:
            for part in (*inferences.parts(fact), *split(fact)):
                self._scope.stated.setdefault(alpha_normal(part.conclusion), part)

    def lookup(self, formula: Term) -> Proof | None:
        return self._scope.stated.get(alpha_normal(formula))

    def apply(self, hints: LemmaHints, goal: Term, prove_condition: Prove) -> None:
        """A relation may follow from several conclusions. Any other goal has to be one of them."""

        def proved(condition: Term) -> Proof:
            parts = [self.lookup(part) or prove_condition(part) for part in conjuncts(condition)]
            return inferences.linear(condition, *parts)

        for hint in hints.rules:
            if self.lookup(goal):
                return
            for fact in hints.conclusions(hint, self._scope, goal, proved, goal.op not in RELATIONS, 0):
                self.state(fact)
                if self.lookup(goal):
                    return

    def prove(self, goal: Term, prove_condition: Prove) -> Proof | None:
        with suppress(Stuck, TooLarge):
            return self.lookup(goal) or self._as_instance(goal, prove_condition)
        return leaves.as_written(self._scope, goal) if goal.op in RELATIONS else None

    def _as_instance(self, goal: Term, prove_condition: Prove) -> Proof:
        """The goal may be what a fact says of every value, or of every value that meets a condition."""
        for formula, fact in self._scope.stated.items():
            if formula.op != "forall":
                continue
            unknown = var("?0", formula.args[0].type)
            body = substitute(formula.args[1], {formula.args[0]: unknown})
            conditional = body.op == "implies" and goal.op in RELATIONS
            if binding := Matcher([unknown]).match(body.args[1] if conditional else body, goal, {}):
                instance = inferences.specialize(fact, binding[unknown])
                said = instance.conclusion.args[1] if conditional else instance.conclusion
                if alpha_normal(said) is alpha_normal(goal):
                    return inferences.detach(instance, prove_condition) if conditional else instance
        raise Stuck
