"""The only way to a `Fact`: a proof that the kernel accepts, or a witness that is evaluated rigorously."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

from pacsym.checker.settings import Settings
from pacsym.checker.tasks import StepTask, answer
from pacsym.checker.verdicts import Outcome
from pacsym.errors import InputError
from pacsym.exams.material.numbers import Values
from pacsym.exams.material.points import holds, sample
from pacsym.exams.material.theorems import Assertion, ExamTheorem, is_numeric
from pacsym.exams.question import KeyFact
from pacsym.language.document import as_lemma
from pacsym.language.formulas import parse_claim
from pacsym.language.reader import library_lemmas
from pacsym.notation.text import to_text
from pacsym.terms.claim import LIBRARY_PREFIX, Claim, Hint, UseLemma
from pacsym.terms.core import expanded
from pacsym.terms.term import FALSE, Term, free_variables

# A step that takes pacsym more work than this is too hard to set.
EFFORT = 0.25
# How many claims an exercise may fail to prove. A failure costs far more than a proof.
_PATIENCE = 3
_DEEPEST = 5  # steps that each rest on the next; a longer argument is no exam question

Lemmas = tuple[tuple[str, Claim], ...]


class Uncertified(Exception):
    """A fact that a question needs is not established, so the question is not issued."""


@dataclass(frozen=True)
class Proved:
    """A statement that is proved, with the earlier steps that its proof used."""

    statement: Assertion
    assumptions: tuple[Term, ...]
    fact: KeyFact
    lemmas: tuple[str, ...] = ()
    used: tuple[Proved, ...] = ()

    @property
    def formula(self) -> Term:
        return self.statement.formula

    @property
    def steps(self) -> list[Proved]:
        """All that leads to it, in order, then itself."""
        found = [step for earlier in self.used for step in earlier.steps]
        return list({step.formula: step for step in (*found, self)}.values())

    @property
    def facts(self) -> tuple[KeyFact, ...]:
        return tuple(step.fact for step in self.steps)


class Certifier:
    def __init__(self, cache: bool = True) -> None:
        self._settings = Settings(cache=cache, suggest=False, keep_proofs=False, effort=EFFORT)
        self._failed: set[Claim] = set()

    def true(self, assumptions: Sequence[Term], goal: Term, known: Sequence[Proved] = ()) -> KeyFact:
        """`known` may shorten the search. It was proved under the same assumptions, or fewer."""
        usable = [step.formula for step in known if set(step.assumptions) <= set(assumptions)]
        return self._prove(assumptions, goal, usable)[0]

    def proved(self, assumptions: tuple[Term, ...], goal: Term) -> Proved:
        fact, outcome = self._prove(assumptions, goal)
        return Proved(Assertion(goal), assumptions, fact, outcome.lemmas)

    def false(self, assumptions: Sequence[Term], goal: Term, at: Values | None) -> KeyFact:
        fact, claim = _as_filed(tuple(assumptions), goal)
        if at is None or holds(claim.goal, at) is not False:
            raise Uncertified
        if not all(holds(assumption, at) for assumption in claim.assumptions):
            raise Uncertified
        return replace(fact, witness=tuple((v.name, str(at[v])) for v in claim.variables))

    def together(self, theorem: ExamTheorem, statements: Sequence[Assertion]) -> list[Proved]:
        """Prove statements of a theorem under one set of its assumptions, leaving out the unrelated ones."""
        formulas = [statement.formula for statement in statements]
        for assumptions in relevant_assumptions(theorem, formulas):
            if all(map(sample(assumptions, *formulas).seems_true, formulas)):
                with suppress(Uncertified):
                    return [self.step(theorem, assumptions, statement) for statement in statements]
        raise Uncertified

    def step(
        self, theorem: ExamTheorem, assumptions: tuple[Term, ...], statement: Assertion, depth: int = 0
    ) -> Proved:
        """An earlier step or theorem that the proof turns out to use is then proved too."""
        if depth > _DEEPEST:
            raise Uncertified
        variables = set(free_variables(*assumptions, statement.formula))
        points = sample(assumptions, statement.formula)
        offered = statement.links or [
            earlier
            for earlier in statement.earlier
            if earlier.formula.free <= variables and points.seems_true(earlier.formula)
        ]
        hints, lemmas = _usable_hints(theorem, statement.hints, variables)
        known = [earlier.formula for earlier in offered]
        fact, outcome = self._prove(assumptions, statement.formula, known, hints, lemmas)
        for name in outcome.lemmas:
            if not name.startswith(LIBRARY_PREFIX):
                lemma = theorem.before[name]
                for step in lemma.steps:
                    self.step(lemma, lemma.assumptions, step, depth + 1)
        needed = statement.links or [offered[index] for index in outcome.known]
        used = tuple(self.step(theorem, assumptions, earlier, depth + 1) for earlier in needed)
        return Proved(statement, assumptions, fact, outcome.lemmas, used)

    def _prove(
        self,
        assumptions: Sequence[Term],
        goal: Term,
        known: Sequence[Term] = (),
        hints: tuple[Hint, ...] = (),
        lemmas: Lemmas = (),
    ) -> tuple[KeyFact, Outcome]:
        fact, claim = _as_filed(tuple(assumptions), goal)
        if len(self._failed) >= _PATIENCE:
            raise Uncertified
        task = StepTask(claim, tuple(map(expanded, known)), hints, tuple(range(len(lemmas))))
        outcome = _decided(lemmas, self._settings, task)
        if outcome.verdict == "open":
            self._failed.add(claim)
        if outcome.verdict != "proved":
            raise Uncertified
        return fact, outcome


def relevant_assumptions(theorem: ExamTheorem, formulas: Sequence[Term]) -> list[tuple[Term, ...]]:
    """Those about the variables of the formulas alone; then all that are linked to them."""
    variables = set(free_variables(*formulas))
    near = tuple(a for a in theorem.assumptions if a.free and a.free <= variables)
    for _ in theorem.assumptions:
        variables.update(v for a in theorem.assumptions if not a.free.isdisjoint(variables) for v in a.free)
    linked = [a for a in theorem.assumptions if a.free & variables]

    def names_something_unused(assumption: Term) -> bool:
        name, others = assumption.args[0], [a for a in linked if a is not assumption]
        unused = name.op == "var" and name not in free_variables(*formulas, *others, assumption.args[1])
        return assumption.op == "=" and unused

    return list(dict.fromkeys([near, tuple(a for a in linked if not names_something_unused(a))]))


@lru_cache(maxsize=4096)
def _decided(lemmas: Lemmas, settings: Settings, task: StepTask) -> Outcome:
    outcome = answer(lemmas, settings, task)
    assert isinstance(outcome, Outcome)
    return outcome


@lru_cache(maxsize=4096)
def _as_filed(assumptions: tuple[Term, ...], goal: Term) -> tuple[KeyFact, Claim]:
    """The text of a claim, and what that text reads as, which is the thing that gets certified."""
    let = tuple((variable.name, repr(variable.type)) for variable in free_variables(*assumptions, goal))
    fact = KeyFact(let, tuple(to_text(expanded(a)) for a in assumptions), to_text(expanded(goal)))
    try:
        return fact, parse_claim(fact.claim, fact.assume, dict(let))
    except InputError as error:
        raise Uncertified from error


def _usable_hints(
    theorem: ExamTheorem, hints: Sequence[Hint], variables: set[Term]
) -> tuple[tuple[Hint, ...], Lemmas]:
    """The methods, the library's lemmas, and the earlier theorems that speak of numbers alone."""
    usable: list[Hint] = []
    lemmas: dict[str, Claim] = {}
    for hint in hints:
        if not isinstance(hint, UseLemma):
            usable.append(hint)
            continue
        values = tuple((n, v) for n, v in hint.values if v.op == "lambda" or v.free <= variables)
        if hint.name in theorem.before:
            if lemma := _as_numeric_lemma(theorem.before[hint.name]):
                lemmas[hint.name] = lemma
                usable.append(replace(hint, values=values))
        elif (key := LIBRARY_PREFIX + hint.name.removeprefix(LIBRARY_PREFIX)) in library_lemmas():
            usable.append(replace(hint, name=key, values=values))
    return tuple(usable), tuple(lemmas.items())


def _as_numeric_lemma(theorem: ExamTheorem) -> Claim | None:
    """What the theorem states, if proving `theorem.steps` proves all of it."""
    kept = {expanded(step.formula) for step in theorem.steps}
    for step in theorem.block.steps:
        formula = expanded(step.formula or FALSE)
        if not is_numeric(formula) or not kept.issuperset(formula.args if formula.op == "and" else [formula]):
            return None
    return as_lemma(theorem.block)
