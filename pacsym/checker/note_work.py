"""The work on one step of some notes: first from its hypotheses alone, then with the earlier relations."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial

from pacsym.checker.cache import cached, cached_proof
from pacsym.checker.decide import decide, look_for_fault, why_hollow
from pacsym.checker.emptiness import rule_out
from pacsym.checker.note_tasks import Alone, Caution, Finding, NoteTask, Quoted, WithEarlier
from pacsym.checker.proving import Context, narrowed
from pacsym.checker.settings import Settings
from pacsym.checker.suggestions import domain_conditions, missing_hypotheses
from pacsym.checker.tasks import Glance
from pacsym.checker.verdicts import Outcome, Witness
from pacsym.language.reader import library_lemmas
from pacsym.notes.steps.conventions import is_small_by_custom
from pacsym.numeric.crosscheck import cross_check
from pacsym.numeric.points import Table, World
from pacsym.refuter.refute import refute
from pacsym.terms.claim import Claim, Hint, UseLemma
from pacsym.terms.logic import conjuncts
from pacsym.terms.term import FALSE, ZERO, Term, app

_ADVICE_EFFORT = 0.1


def work(settings: Settings, task: NoteTask | Glance) -> Finding | Outcome:
    if isinstance(task, Glance):
        return task.answer()
    if isinstance(task, Quoted):
        finding = Finding(_fault(task.claim, True, settings) or Outcome("cited"))
    elif isinstance(task, Alone):
        finding = _unless_empty(_alone(task, settings), task, settings)
    else:
        finding = _unless_empty(_following(task, settings) or _unproved(task, settings), task.alone, settings)
    proof = finding.outcome.proof if settings.keep_proofs else None
    return replace(finding, outcome=replace(finding.outcome, proof=proof, points=()))


def _unless_empty(finding: Finding, task: Alone, settings: Settings) -> Finding:
    """Under "for x < 0", an earlier "let x > 0" would prove anything."""
    claim = finding.claim
    if finding.outcome.verdict != "proved" or not claim or claim.goal.op != "implies":
        return finding
    if rule_out(claim.assumptions, claim.goal.args[0], _context(task, settings, {})):
        return Finding(Outcome("open", reason="its condition never holds under the hypotheses in force"))
    return finding


def _context(
    task: Alone, settings: Settings, lemmas: Mapping[str, Claim], hints: Sequence[Hint] = ()
) -> Context:
    available = library_lemmas() | task.lemmas | lemmas
    return Context(available, (), (*task.hints, *hints), task.effort * settings.effort, cache=settings.cache)


def _alone(task: Alone, settings: Settings) -> Finding:
    claim, context = task.claim, replace(_context(task, settings, {}), trace=settings.trace)
    outcome = cached("step", claim, context, partial(decide, claim, context))
    if outcome.proof is None:
        return Finding(outcome)
    outcome, taken = narrowed(outcome, context)
    if outcome.verdict == "vacuous" and set(taken) & set(task.customs):
        stated = tuple(formula for formula in claim.assumptions if formula not in task.customs)
        return _alone(replace(task, claim=Claim(stated, claim.goal), customs=()), settings)
    return Finding(outcome, Claim(taken, claim.goal))


def _proof(claim: Claim, context: Context) -> Finding | None:
    outcome = cached_proof(claim, context)
    if outcome.verdict != "proved":
        return None
    outcome, taken = narrowed(outcome, context)
    return Finding(outcome, Claim(taken, claim.goal))


def _following(task: WithEarlier, settings: Settings) -> Finding | None:
    claim, alone = task.alone.claim, task.alone
    if task.proved and task.first.witness is None:  # a counterexample would meet all that is proved
        hints = [hint for hint in task.hints if isinstance(hint, UseLemma) and hint.name in task.proved]
        context = _context(alone, settings, task.proved, hints)
        if found := _proof(claim, context):
            look = refute(claim, thorough=False)
            cross_check(claim, look.points)
            return None if why_hollow(claim, look, context) else found
    if not task.unproved and not task.quoted:
        return None
    wider = Claim((*claim.assumptions, *task.unproved), claim.goal)
    if _fault(wider, False, settings):
        return None
    context = _context(alone, settings, task.proved | task.quoted, task.hints)
    found = _proof(wider, context)
    if not found or not found.claim:
        return None
    look = refute(wider, thorough=False)
    if (not look.satisfiable and _clash(found.claim, context)) or why_hollow(found.claim, look, context):
        return None
    if task.quoted.keys().isdisjoint(found.outcome.lemmas):
        cross_check(found.claim, look.points)
    return found


def _clash(claim: Claim, context: Context) -> bool:
    """Anything would follow from displays that contradict one another, such as the opposite of the step."""
    opposite = Claim(claim.assumptions, app("not", claim.goal))
    return any(cached_proof(absurd, context).proof for absurd in (Claim(claim.assumptions, FALSE), opposite))


def _unproved(task: WithEarlier, settings: Settings) -> Finding:
    """A counterexample accuses the step only if it meets all that the author may have meant."""
    outcome, claim, caution = task.first, task.alone.claim, task.caution
    if outcome.witness is None:
        return Finding(outcome)
    may_accuse, usual = caution.may_accuse, caution.usual
    own = frozenset(claim.variables)
    layers = {
        "earlier": tuple(formula for formula in task.informative if formula.free <= own),
        "presumed": caution.presumed,
        "usual": usual,
        "further": tuple(formula for formula in task.informative if not formula.free <= own),
    }
    fair, breaks = claim, ""
    for name, formulas in layers.items():
        if formulas and (may_accuse or name != "further" or not caution.is_balanced):
            fair = Claim((*fair.assumptions, *formulas), claim.goal)
            found = _fault(fair, may_accuse, settings)
            if found is None:
                breaks = name
                break
            outcome = found
    assert outcome.witness
    breaks = breaks or _excuse(caution, outcome.witness, fair)
    context = _context(task.alone, settings, {})
    if may_accuse and not breaks:
        advice = missing_hypotheses(claim, outcome.witness, context) if settings.suggest else ()
        return Finding(replace(outcome, suggestion=() if any(map(_is_perverse, advice)) else advice), fair)
    lacks_range = breaks == "usual" or (outcome.verdict == "undefined" and not breaks)
    advice = _goes_without_saying(claim, usual, context) if lacks_range and settings.suggest else ()
    return Finding(Outcome("open", suggestion=advice), None, outcome.witness, breaks)


def _fault(claim: Claim, thorough: bool, settings: Settings) -> Outcome | None:
    def search() -> Outcome:
        return look_for_fault(claim, thorough) or Outcome("open")

    found = cached("fault" if thorough else "glance", claim, Context(cache=settings.cache), search)
    return found if found.witness else None


def _excuse(caution: Caution, witness: Witness, fair: Claim) -> str:
    if witness.undefined_part:
        # Authors who give no range for a letter leave out the conditions for a value too.
        return "usual" if caution.usual else ""
    if caution.rounded and not look_for_fault(Claim(fair.assumptions, caution.rounded), thorough=False):
        return "rounding"
    return "" if all(_has_one_law(family, witness.world) for family in caution.identical) else "identical"


def _has_one_law(family: Term, world: World) -> bool:
    tables = [(o.weight, table) for o in world.outcomes if isinstance(table := o.values.get(family), Table)]
    laws = []
    for member in {key for _, table in tables for key in table.entries}:
        laws.append(defaultdict[Fraction, Fraction](Fraction))
        for weight, table in tables:
            laws[-1][table.entries.get(member, table.default)] += weight
    return all(law == laws[0] for law in laws)


def _is_perverse(hypothesis: Term) -> bool:
    """Against what its letter is for, as `n <= 0` is for a sample size, and `rho >= 1` for a rate."""
    subject, bound = hypothesis.args[0], hypothesis.args[-1]
    if bound.op != "num" or subject.op != "var":
        return False
    if hypothesis.op in ("<", "<="):
        return bound.value <= (1 if subject.is_integer else 0)
    return hypothesis.op in (">", ">=") and bound.value >= 1 and is_small_by_custom(subject)


def _goes_without_saying(claim: Claim, usual: Sequence[Term], context: Context) -> tuple[Term, ...]:
    """The usual ranges of its letters, and the conditions for it to have a value, if they give the step."""
    ranges = [part for formula in usual for part in conjuncts(formula)]
    ranges = [app(">", *part.args[::-1]) if part.args[0] is ZERO else part for part in ranges]
    domain = [condition for condition in domain_conditions(claim.goal) if condition.op == ">"]
    candidates = tuple(dict.fromkeys([*ranges, *domain]))
    wider = Claim((*claim.assumptions, *candidates), claim.goal)
    findings = refute(wider, thorough=False)
    if findings.fault or not findings.satisfiable:
        return ()
    context = replace(context, effort=min(context.effort, _ADVICE_EFFORT))
    outcome = cached_proof(wider, context)
    taken = narrowed(outcome, context)[1] if outcome.proof else ()
    return tuple(formula for formula in candidates if formula in taken)
