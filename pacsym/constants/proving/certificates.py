"""Gets theorems from the search, and joins them by certificates. None means that no proof was found."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, cast

from pacsym.checker.decide import decide
from pacsym.checker.proving import Context, try_to_prove
from pacsym.checker.verdicts import Outcome
from pacsym.constants.posing.query import Values
from pacsym.kernel import Proof, Rejected, Theorem, verify
from pacsym.kernel.statements import given_by, hypotheses, obligation, statement
from pacsym.language.reader import library_lemmas
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.inferences import assume, linear, transport
from pacsym.terms.claim import LIBRARY_PREFIX, Claim, Hint
from pacsym.terms.logic import all_of, conjuncts, eq, le
from pacsym.terms.substitution import alpha_normal, fresh, substitute
from pacsym.terms.term import RELATIONS, TRUE, Term, app, var

Prover = Callable[[Claim], Theorem | None]


def search(
    claim: Claim, known: Sequence[Theorem] = (), hints: Sequence[Hint] = (), effort: float = 1.0
) -> Theorem | None:
    """With no search for a counterexample. `known` are theorems under the same assumptions."""
    is_closed = not claim.goal.free and any(part.op in RELATIONS for part in conjuncts(claim.goal))
    if is_closed and (theorem := _by_evaluation(claim)):
        return theorem
    context = Context(library_lemmas(), tuple(step.claim.goal for step in known), tuple(hints), effort)
    return _resting_on(known, try_to_prove(claim, context))


cached_search = lru_cache(maxsize=512)(search)


def unless_vacuous(claim: Claim, known: Sequence[Theorem] = ()) -> Theorem | None:
    """Like `search`, with all the checks that a step of a derivation gets."""
    return _resting_on(known, decide(claim, Context(known=tuple(step.claim.goal for step in known))))


def every(found: Iterable[Theorem | None]) -> tuple[Theorem, ...] | None:
    """Stops at the first that is missing."""
    theorems = []
    for theorem in found:
        if theorem is None:
            return None
        theorems.append(theorem)
    return tuple(theorems)


def combined(claim: Claim, known: Sequence[Theorem]) -> Theorem | None:
    """From theorems under the same assumptions: the parts of its goal, or that the assumptions clash."""
    return _accepted(claim, linear(obligation(claim), *_facts(claim, known)), {}, known)


def if_empty(claim: Claim, effort: float) -> Theorem | None:
    """If a brief search shows that its assumptions clash."""
    empty = search(Claim(claim.assumptions, le(1, 0)), effort=effort)
    return empty and combined(claim, [empty])


def by_cases(claim: Claim, cases: Sequence[Theorem]) -> Theorem | None:
    """Each case is the claim with more assumptions. By linear arithmetic, one of them must apply."""
    lemmas = {f"case {number}": case for number, case in enumerate(cases)}
    facts, branches = _facts(claim, ()), []
    # Under an idle quantifier the goal is one atom, so the solver does not expand its powers.
    idle = fresh(var("z"), claim.goal, *claim.assumptions)
    for name, case in lemmas.items():
        condition = all_of(part for part in hypotheses(case.claim) if part not in hypotheses(claim))
        goal = _applied(name, case.claim, {}, [assume(condition), *facts])
        branches.append(inferences.discharge(condition, inferences.generalize(idle, goal)))
    either = linear(app("forall", idle, obligation(claim)), *branches, *facts)
    return _accepted(claim, inferences.specialize(either, idle), lemmas)


def by_lemma(
    claim: Claim,
    lemma: Theorem | str,
    values: Mapping[str, Term],
    known: Sequence[Theorem] = (),
    prover: Prover = cached_search,
    equal: Values | None = None,
) -> Theorem | None:
    """A claim that an instance of a lemma states, once the variables of `equal` are rewritten.

    Each equation, and each condition that is not known, goes to `prover` alone. So the search never sees the
    goal, which may be nearly tied.
    """
    name, equal = LIBRARY_PREFIX + lemma if isinstance(lemma, str) else "lemma", equal or {}
    stated = library_lemmas()[name] if isinstance(lemma, str) else lemma.claim
    point = {v: values[v.name] for v in stated.variables if v.name in values}
    equations = [assume(eq(*pair)) for pair in equal.items()]
    facts = _facts(claim, known)
    facts += [transport(fact, substitute(fact.conclusion, equal), equations) for fact in facts]
    goal = substitute(obligation(claim), equal)
    given = {alpha_normal(fact.conclusion) for fact in facts}
    concluded = set(map(alpha_normal, conjuncts(substitute(obligation(stated), point))))
    needs = [
        *(equation.conclusion for equation in equations),
        *(substitute(condition, point) for condition in hypotheses(stated)),
        *(part for part in conjuncts(goal) if alpha_normal(part) not in concluded),
    ]
    missing = [part for part in conjuncts(all_of(needs)) if alpha_normal(part) not in given]
    if (proved := every(prover(Claim(claim.assumptions, part)) for part in missing)) is None:
        return None
    facts += map(assume, missing)
    rewritten = linear(goal, _applied(name, stated, point, facts), *facts)
    proof = transport(rewritten, obligation(claim), equations)
    return _accepted(claim, proof, {} if isinstance(lemma, str) else {name: lemma}, [*known, *proved])


def _accepted(
    claim: Claim, proof: Proof, lemmas: Mapping[str, Theorem], known: Sequence[Theorem] = ()
) -> Theorem | None:
    # A dict of both would read the whole library. ChainMap is typed for writing, which nothing does here.
    available: ChainMap[str, Claim | Theorem] = ChainMap(cast(Any, lemmas), cast(Any, library_lemmas()))
    try:
        return verify(claim, proof, available, known)
    except Rejected:
        return None


def _resting_on(known: Sequence[Theorem], outcome: Outcome) -> Theorem | None:
    """The search took the known steps at their word, so its proof is checked again beside their theorems."""
    if outcome.verdict != "proved" or not outcome.theorem or not outcome.proof:
        return None
    return _accepted(outcome.theorem.claim, outcome.proof, {}, known) if outcome.known else outcome.theorem


def _facts(claim: Claim, known: Sequence[Theorem]) -> list[Proof]:
    steps = [part for step in known for part in given_by(step.claim.goal, claim)]
    return [assume(formula) for formula in (*hypotheses(claim), *steps)]


def _applied(name: str, lemma: Claim, point: Values, facts: Sequence[Proof]) -> Proof:
    """The conclusion of an instance of a lemma, whose conditions are among the facts."""
    instance = Proof("lemma", substitute(statement(lemma), point), terms=sum(point.items(), ()), name=name)
    if not hypotheses(lemma) or obligation(lemma) is TRUE:
        return instance
    return inferences.modus_ponens(instance, linear(instance.conclusion.args[0], *facts))


def _by_evaluation(claim: Claim) -> Theorem | None:
    """The search would first expand a long sum or power that only needs to be worked out."""
    parts, context = conjuncts(obligation(claim)), Context(effort=0.2)
    searched = [Claim((), part) for part in parts if part.op not in RELATIONS]
    known = every(try_to_prove(part, context).theorem for part in searched)
    proofs = [inferences.evaluate(part) if part.op in RELATIONS else assume(part) for part in parts]
    return None if known is None else _accepted(claim, linear(obligation(claim), *proofs), {}, known)
