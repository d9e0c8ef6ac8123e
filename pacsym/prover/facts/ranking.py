"""Guesses the instance of a lemma that its author meant: the one that says most about the goal.

A beam search matches the lemma's parts, one after another, against those of the goal and the facts.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice, product
from typing import NamedTuple

from pacsym.prover.facts.instances import Rule, is_distinctive
from pacsym.prover.symbolic.matching import Binding, Matcher, fingerprint, image
from pacsym.terms.domains import definedness
from pacsym.terms.logic import all_of, eq, forall, implies, le
from pacsym.terms.substitution import SubstitutionError, fits, substitute
from pacsym.terms.term import RELATIONS, Term, free_variables, subterms

_BEAM, _MAX_TARGETS = 6, 16
_ARITHMETIC = frozenset({"var", "num", "+", "-", "*", "/", "neg"})
# Points for a part of the conclusion, by where it is seen; for stating the goal; for a known condition.
_IN_GOAL, _WISHED, _IN_FACT, _ON_ITS_SIDE, _UNSEEN, _IS_GOAL, _KNOWN = 4, 3, 2, 2, -1, 20, 5


class Guess(NamedTuple):
    score: float
    binding: Binding
    covers: frozenset[int]  # the fingerprints of the goal's parts that it mentions
    states_goal: bool
    conditions_are_known: bool


def clauses(formula: Term, values: Sequence[Term] = ()) -> Iterator[Term]:
    """`forall i: A and B` as `forall i: A` and `forall i: B`, and what those say of the values."""
    match formula.op, formula.args:
        case "and" | "surely", parts:
            yield from (clause for part in parts for clause in clauses(part, values))
        case "implies", (condition, consequence):
            yield from (implies(condition, clause) for clause in clauses(consequence, values))
        case "forall", (variable, body):
            yield from (forall(variable, clause) for clause in clauses(body, values))
            for value in (value for value in values if value.type is variable.type):
                case = substitute(body.args[1] if body.op == "implies" else body, {variable: value})
                yield from clauses(case, [other for other in values if other is not value])
        case _:
            yield formula


@lru_cache(maxsize=5_000)
def _closed(formula: Term, deep: bool = True) -> list[Term]:
    """The subterms that mention no bound variable, outermost first."""
    return [part for part in subterms(formula, under_binders=deep) if part.free <= formula.free][::-1]


@lru_cache(maxsize=5_000)
def _parts(formula: Term) -> list[Term]:
    """Its relations, their sides and its atoms; also those inside an `exists`."""
    sides = {side for part in _closed(formula, False) if part.op in RELATIONS for side in part.args}
    parts = _closed(formula, formula.op == "not")
    return [part for part in parts if part.free and (part in sides or part.op not in _ARITHMETIC)]


def _by_side(formula: Term) -> list[tuple[int, Term]]:
    """The subterms of an inequality, with 0 for the lesser side and 1 for the greater."""
    return [(n, part) for n in (0, 1) if formula.op in ("<", "<=") for part in _closed(formula.args[n])]


@lru_cache(maxsize=5_000)
def _convergence(formula: Term) -> list[Term]:
    """Whoever states a formula also says that its series and integrals converge."""
    return [part for part in clauses(definedness(formula)) if part.bound and part.op != "forall"]


def _weakened(fact: Term) -> list[Term]:
    return [fact, *[le(*sides) for sides in (fact.args, fact.args[::-1])[: {"<": 1, "=": 2}.get(fact.op, 0)]]]


def _is_trivial(formula: Term) -> bool:
    return formula.op in ("<=", "=") and fingerprint(formula.args[0]) == fingerprint(formula.args[1])


class Ranking:
    """`wishes` are what else would be of use, such as the conditions of a later hint."""

    def __init__(self, rule: Rule, goal: Term, wishes: Sequence[Term], facts: Sequence[Term]) -> None:
        self.variables, self.stand_ins = rule.variables, free_variables(goal)
        self.conclusions = [*clauses(rule.conclusion), *_convergence(rule.conclusion)]
        self.conditions = sorted(clauses(all_of(rule.conditions)), key=lambda condition: -condition.size)
        goals = list(dict.fromkeys([goal, *clauses(goal)]))
        self.facts = [part for fact in reversed(facts) for part in (*_weakened(fact), *_convergence(fact))]
        self.goals, self.known = set(map(fingerprint, goals)), set(map(fingerprint, self.facts))
        sources = ((_IN_FACT, facts), (_WISHED, wishes), (_IN_GOAL, goals))
        self.worth = {fingerprint(p): worth for worth, source in sources for f in source for p in _closed(f)}
        self.sides = {(n, fingerprint(part)) for f in (*goals, *wishes) for n, part in _by_side(f)}
        self.wanted = list(dict.fromkeys(part for f in (*goals, *wishes) for part in _closed(f)))
        self.in_sight = list(dict.fromkeys([*self.wanted, *[p for f in self.facts for p in _closed(f)]]))
        self.matches: dict[tuple[Term, bool], list[Binding | None]] = {}
        self._scores: dict[frozenset[tuple[Term, int]], Guess] = {}

    def guesses(self, given: Binding, named: Binding) -> list[Guess]:
        """The best first. A variable that is neither `given` nor matched takes its value in `named`."""
        if len(given) == len(self.variables):
            return self._best([given], {})
        clues = [(part, False) for clause in self.conclusions for part in _parts(clause)]
        clues += [(condition, True) for condition in self.conditions]
        clues += [(p, False) for condition in self.conditions for p in _parts(condition) if not p.is_formula]
        self._scores.clear()
        beam = self._best([given], named)
        for clue, is_condition in clues * 2:  # A clue may be of use only once a later one has been matched.
            is_settled = beam and is_condition and len(beam[0].binding) == len(self.variables)
            if not beam or (beam[0].states_goal and (is_settled or beam[0].conditions_are_known)):
                break
            kept = [guess.binding for guess in beam] + [given] * (not (is_condition and beam[0].states_goal))
            more = [b | new for b in kept for new in self._matches(image(clue, b), is_condition) if new]
            beam = self._best(kept + more, named) if more else beam
        complete = [whole for guess in beam for whole in self._completions(named | guess.binding)]
        found = self._best(complete, {})
        if given and found and len(named | given) == len(self.variables):
            # An author who gives some values may well mean the others to keep their names.
            found[1:1] = [guess._replace(score=found[0].score) for guess in self._best([named | given], {})]
        return found

    def _matches(self, pattern: Term, is_condition: bool) -> list[Binding | None]:
        if pattern.op == "var" or pattern.free.isdisjoint(self.variables):
            return []
        if (pattern, is_condition) not in self.matches:
            exact, lenient = Matcher(self.variables), Matcher(self.variables, lenient=True)
            self.matches[pattern, is_condition] = [
                exact.match(pattern, target, {}) or lenient.match(pattern, target, {})
                for target in self._targets(pattern, is_condition)
            ]
        return self.matches[pattern, is_condition]

    def _targets(self, pattern: Term, is_condition: bool) -> list[Term]:
        relations = [t for t in (self.facts if is_condition else self.wanted) if t.op in RELATIONS]
        if pattern.op in RELATIONS and is_condition:  # It may also hold because its two sides are the same.
            closed = [side for side in pattern.args if side.free.isdisjoint(self.variables)]
            return relations + [eq(side, side) for side in closed if pattern.op in ("<=", "=")]
        if pattern.op in RELATIONS:
            return relations + [t.with_args(t.args[::-1]) for t in relations if "=" in (t.op, pattern.op)]
        if pattern.op in _ARITHMETIC:
            sides = [side for relation in relations for side in relation.args]
            return sides + [t for t in self.wanted if t.op == pattern.op]
        alike = [t for t in (self.facts if is_condition else self.in_sight) if t.op == pattern.op]
        return alike[:_MAX_TARGETS]

    def _completions(self, binding: Binding) -> Iterator[Binding]:
        """A variable that is still open is tried at those of the goal."""
        choices = [[(v, x) for x in self.stand_ins if fits(v, x)] for v in self.variables if v not in binding]
        return (binding | dict(pairs) for pairs in islice(product(*choices), _BEAM))

    def _best(self, bindings: Iterable[Binding], named: Binding) -> list[Guess]:
        found = {}
        for binding in bindings:
            key = frozenset((variable, fingerprint(value)) for variable, value in binding.items())
            with suppress(SubstitutionError):
                found[key] = self._scores.get(key) or self._scored(binding, named | binding)
        self._scores |= found
        ranked = sorted(found.values(), key=lambda guess: -guess.score)[:_BEAM]
        return [guess for guess in ranked if guess.score > ranked[0].score - _IS_GOAL]

    def _scored(self, binding: Binding, values: Binding) -> Guess:
        def mark(part: Term) -> int:
            return fingerprint(image(part, values))

        old = self.known.union(map(mark, self.conditions))
        news = [c for c in self.conclusions if mark(c) not in old and not _is_trivial(image(c, values))]
        states_goal = any(mark(weaker) in self.goals for clause in news for weaker in _weakened(clause))
        seen = {mark(part): image(part, values) for clause in news for part in _parts(clause)}
        placed = self.sides & {(n, mark(p)) for c in news for n, p in _by_side(c) if p in _parts(c)}
        # Normal forms may relate two powers, but hardly two probabilities, so those count double.
        score: float = sum(self.worth.get(key, _UNSEEN) * (1 + is_distinctive(x)) for key, x in seen.items())
        score += _ON_ITS_SIDE * len(placed) + _IS_GOAL * states_goal
        are_known = True
        for condition in self.conditions:
            needed, is_known = image(condition, values), mark(condition) in self.known
            if is_known or _is_trivial(needed) or not needed.free:
                # The larger a condition, the less likely it is to be met by chance.
                score += min(condition.size - 2, _KNOWN) - (0 if is_known else 0.7)
                continue
            are_known = False
            is_backwards = needed.op in ("<", "<=") and fingerprint(le(*needed.args[::-1])) in self.known
            in_sight = [mark(part) in self.worth for part in _parts(condition)]
            score += -_KNOWN if is_backwards else sum(in_sight) / max(len(in_sight), 1)
        # A value that is written nowhere came from solving an equation, which one variable can always do.
        unwritten = [x for x in values.values() if not x.parameters and fingerprint(x) not in self.worth]
        score -= sum(x.size for x in unwritten) / 2
        covers = frozenset(
            k for k in seen if self.worth.get(k, 0) >= _WISHED and seen[k].op not in _ARITHMETIC
        )
        return Guess(score, binding, covers, states_goal, are_known)
