"""The work on one step of some notes: first from its hypotheses alone, then with the earlier relations."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial

from pacsym.checker.advice import fair_advice, what_goes_without_saying
from pacsym.checker.decide import decide, decide_cited, look_for_fault
from pacsym.checker.premises import narrowed
from pacsym.checker.proving import Context, try_to_prove
from pacsym.checker.settings import Settings
from pacsym.checker.tasks import cached
from pacsym.checker.vacuity import rule_out, why_empty
from pacsym.checker.verdicts import Outcome, Witness
from pacsym.language.document import Step
from pacsym.language.lemmas import library_lemmas
from pacsym.notation.spellings import ANGULAR_OPERATORS
from pacsym.numeric.crosscheck import cross_check
from pacsym.numeric.points import Table, World
from pacsym.refuter.refute import refute
from pacsym.terms.claim import Claim, Hint, UseLemma
from pacsym.terms.term import FALSE, Term, app, subterms

Lemmas = tuple[tuple[str, Claim], ...]


@dataclass(frozen=True)
class Alone:
    claim: Claim
    customs: tuple[Term, ...]  # those of its assumptions that yield to the others
    hints: tuple[Hint, ...]
    lemmas: Lemmas
    effort: float


@dataclass(frozen=True)
class WithEarlier:
    alone: Alone
    first: Outcome
    proved: Lemmas
    hints: tuple[Hint, ...]
    quoted: Lemmas  # statements that have no proof, and are general in their letters
    unproved: tuple[Term, ...]
    informative: tuple[Term, ...]  # those of them that say more than the hypotheses do
    presumed: tuple[Term, ...]
    usual: tuple[Term, ...]  # the values that letters with no stated range usually take
    rounded: Term | None
    identical: tuple[Term, ...]
    may_accuse: bool
    is_balanced: bool


@dataclass(frozen=True)
class Quoted:
    claim: Claim


@dataclass(frozen=True)
class Finding:
    outcome: Outcome
    claim: Claim | None = None  # with just the assumptions that the proof took
    counterexample: Witness | None = None  # to an open step, as far as it was understood
    # What that does not meet: `earlier` displays on its letters, `further` ones, what is `presumed`, the
    # `usual` ranges, `rounding`, or `identical` laws.
    breaks: str = ""

    def is_likely_slip(self, step: Step) -> bool:
        fails = self.counterexample is not None and self.counterexample.undefined_part is None
        return fails and self.breaks in ("", "further", "rounding") and is_balanced(step)


def is_balanced(step: Step) -> bool:
    """Whether both sides are made of the same unknowns, as in a piece of algebra."""
    formula = step.formula or FALSE
    relation = formula.args[1] if formula.op == "implies" and step.keyword != "show" else formula
    sides = (
        relation.args[0].args if relation.op == "and" and relation.args[0].op == "implies" else relation.args
    )
    atoms = ("var", "call", *ANGULAR_OPERATORS)  # a figure often ties the angles in ways that no line states
    unknowns = [{p for p in subterms(side) if p.op in atoms and p.free <= side.free} for side in sides]
    return all(found == unknowns[0] for found in unknowns)


NoteTask = Alone | WithEarlier | Quoted


def work(settings: Settings, task: NoteTask) -> Finding:
    start = time.perf_counter()
    if isinstance(task, Quoted):
        finding = Finding(decide_cited(task.claim))
    elif isinstance(task, Alone):
        finding = _unless_empty(_alone(task, settings), task, settings)
    else:
        finding = _unless_empty(_following(task, settings) or _unproved(task, settings), task.alone, settings)
    proof = finding.outcome.proof if settings.keep_proofs else None
    return replace(
        finding, outcome=replace(finding.outcome, proof=proof, seconds=time.perf_counter() - start)
    )


def _unless_empty(finding: Finding, task: Alone, settings: Settings) -> Finding:
    """Under "for x < 0", an earlier "let x > 0" would prove anything."""
    claim = finding.claim
    if finding.outcome.verdict != "proved" or not claim or claim.goal.op != "implies":
        return finding
    if rule_out(claim.assumptions, claim.goal.args[0], _context(task, settings)):
        return Finding(Outcome("open", reason="its condition never holds under the hypotheses in force"))
    return finding


def _context(task: Alone, settings: Settings, lemmas: Lemmas = (), hints: Sequence[Hint] = ()) -> Context:
    available = library_lemmas() | dict((*task.lemmas, *lemmas))
    return Context(available, (), (*task.hints, *hints), task.effort * settings.effort)


def _alone(task: Alone, settings: Settings) -> Finding:
    claim, context = task.claim, _context(task, settings)
    search = partial(decide, claim, lemmas=context.lemmas, hints=context.hints, effort=context.effort)
    outcome = cached("step", claim, context, settings, partial(search, trace=settings.trace))
    if outcome.proof is None:
        return Finding(outcome)
    outcome, taken = narrowed(outcome, context)
    if outcome.verdict == "vacuous" and set(taken) & set(task.customs):
        stated = tuple(formula for formula in claim.assumptions if formula not in task.customs)
        return _alone(replace(task, claim=Claim(stated, claim.goal), customs=()), settings)
    return Finding(outcome, Claim(taken, claim.goal))


def _proof(claim: Claim, context: Context, settings: Settings) -> Finding | None:
    outcome = cached("with earlier lines", claim, context, settings, partial(try_to_prove, claim, context))
    if outcome.verdict != "proved":
        return None
    outcome, taken = narrowed(outcome, context)
    return Finding(outcome, Claim(taken, claim.goal))


def _following(task: WithEarlier, settings: Settings) -> Finding | None:
    claim, alone = task.alone.claim, task.alone
    own = {key for key, _ in task.proved}
    if task.proved and task.first.witness is None:  # a counterexample would meet all that is proved
        hints = [hint for hint in task.hints if isinstance(hint, UseLemma) and hint.name in own]
        context = _context(alone, settings, task.proved, hints)
        if found := _proof(claim, context, settings):
            look = refute(claim, thorough=False)
            cross_check(claim, look.points)
            return found if look.satisfiable or not why_empty(claim, context) else None
    if not task.unproved and not task.quoted:
        return None
    wider = Claim((*claim.assumptions, *task.unproved), claim.goal)
    look = refute(wider, thorough=False)
    if look.fault:
        return None
    context = _context(alone, settings, (*task.proved, *task.quoted), task.hints)
    found = _proof(wider, context, settings)
    if not found or not found.claim:
        return None
    if not look.satisfiable and (_clash(found.claim, context) or why_empty(found.claim, context)):
        return None
    if not {key for key, _ in task.quoted}.intersection(found.outcome.lemmas):
        cross_check(found.claim, look.points)
    return found


def _clash(claim: Claim, context: Context) -> bool:
    """Anything would follow from displays that contradict one another, such as the opposite of the step."""
    opposite = Claim(claim.assumptions, app("not", claim.goal))
    return any(try_to_prove(absurd, context).proof for absurd in (Claim(claim.assumptions, FALSE), opposite))


def _unproved(task: WithEarlier, settings: Settings) -> Finding:
    """A counterexample accuses the step only if it meets all that the author may have meant."""
    outcome, claim = task.first, task.alone.claim
    if outcome.witness is None:
        return Finding(outcome)
    own = frozenset(claim.variables)
    layers = {
        "earlier": tuple(formula for formula in task.informative if formula.free <= own),
        "presumed": task.presumed,
        "usual": task.usual,
        "further": tuple(formula for formula in task.informative if not formula.free <= own),
    }
    fair, breaks = claim, ""
    for name, formulas in layers.items():
        if formulas and (task.may_accuse or name != "further" or not task.is_balanced):
            fair = Claim((*fair.assumptions, *formulas), claim.goal)
            found = look_for_fault(fair, thorough=task.may_accuse)
            if found is None:
                breaks = name
                break
            outcome = found
    assert outcome.witness
    breaks = breaks or _excuse(task, outcome, fair)
    context = _context(task.alone, settings)
    if task.may_accuse and not breaks:
        advice = fair_advice(claim, outcome.witness, context) if settings.suggest else ()
        return Finding(replace(outcome, suggestion=advice), fair)
    lacks_range = breaks == "usual" or (outcome.verdict == "undefined" and not breaks)
    advice = what_goes_without_saying(claim, task.usual, context) if lacks_range and settings.suggest else ()
    return Finding(Outcome("open", suggestion=advice), None, outcome.witness, breaks)


def _excuse(task: WithEarlier, outcome: Outcome, fair: Claim) -> str:
    if outcome.verdict == "undefined":
        # Authors who give no range for a letter leave out the conditions for a value too.
        return "usual" if task.usual else ""
    if task.rounded and not look_for_fault(Claim(fair.assumptions, task.rounded), thorough=False):
        return "rounding"
    world = outcome.witness.world if outcome.witness else World({})
    return "" if all(_has_one_law(family, world) for family in task.identical) else "identical"


def _has_one_law(family: Term, world: World) -> bool:
    tables = [(o.weight, table) for o in world.outcomes if isinstance(table := o.values.get(family), Table)]
    laws = []
    for member in {key for _, table in tables for key in table.entries}:
        laws.append(defaultdict[Fraction, Fraction](Fraction))
        for weight, table in tables:
            laws[-1][table.entries.get(member, table.default)] += weight
    return all(law == laws[0] for law in laws)
