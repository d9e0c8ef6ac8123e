"""The work on one step of some notes: first from its hypotheses alone, then with the earlier relations."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial

from pacsym.checker.cache import cached
from pacsym.checker.decide import decide, decide_cited, look_for_fault, rule_out, why_empty
from pacsym.checker.proving import Context, narrowed, try_to_prove
from pacsym.checker.settings import Settings
from pacsym.checker.suggestions import domain_conditions, missing_hypotheses
from pacsym.checker.verdicts import Outcome, Witness
from pacsym.language.document import Step
from pacsym.language.reader import library_lemmas
from pacsym.language.setting import Setting
from pacsym.notation.spellings import ANGULAR_OPERATORS
from pacsym.notes.steps.conventions import is_small_by_custom
from pacsym.numeric.crosscheck import cross_check
from pacsym.numeric.points import Table, World
from pacsym.refuter.refute import refute
from pacsym.terms.claim import Claim, Hint, UseLemma
from pacsym.terms.logic import conjuncts
from pacsym.terms.term import FALSE, ZERO, Term, app, subterms

Lemmas = dict[str, Claim]
_ADVICE_EFFORT = 0.1


@dataclass(frozen=True, eq=False)
class Alone:
    claim: Claim
    customs: tuple[Term, ...]  # those of its assumptions that yield to the others
    hints: tuple[Hint, ...]
    lemmas: Lemmas
    effort: float


@dataclass(frozen=True, eq=False)
class WithEarlier:
    alone: Alone
    step: Step
    setting: Setting
    first: Outcome
    proved: Lemmas
    hints: tuple[Hint, ...]
    quoted: Lemmas  # statements that have no proof, and are general in their letters
    unproved: tuple[Term, ...]
    informative: tuple[Term, ...]  # those of them that say more than the hypotheses do


@dataclass(frozen=True, eq=False)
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
    is_by_cases = relation.op == "and" and relation.args[0].op == "implies"
    sides = relation.args[0].args if is_by_cases else relation.args
    atoms = ("var", "call", *ANGULAR_OPERATORS)  # a figure often ties the angles in ways that no line states
    unknowns = [{p for p in subterms(side) if p.op in atoms and p.free <= side.free} for side in sides]
    return all(found == unknowns[0] for found in unknowns)


NoteTask = Alone | WithEarlier | Quoted


def work(settings: Settings, task: NoteTask) -> Finding:
    if isinstance(task, Quoted):
        finding = Finding(decide_cited(task.claim))
    elif isinstance(task, Alone):
        finding = _unless_empty(_alone(task, settings), task, settings)
    else:
        finding = _unless_empty(_following(task, settings) or _unproved(task, settings), task.alone, settings)
    return finding if settings.keep_proofs else replace(finding, outcome=replace(finding.outcome, proof=None))


def _unless_empty(finding: Finding, task: Alone, settings: Settings) -> Finding:
    """Under "for x < 0", an earlier "let x > 0" would prove anything."""
    claim = finding.claim
    if finding.outcome.verdict != "proved" or not claim or claim.goal.op != "implies":
        return finding
    if rule_out(claim.assumptions, claim.goal.args[0], _context(task, settings, {})):
        return Finding(Outcome("open", reason="its condition never holds under the hypotheses in force"))
    return finding


def _context(task: Alone, settings: Settings, lemmas: Lemmas, hints: Sequence[Hint] = ()) -> Context:
    available = library_lemmas() | task.lemmas | lemmas
    return Context(available, (), (*task.hints, *hints), task.effort * settings.effort)


def _alone(task: Alone, settings: Settings) -> Finding:
    claim, context = task.claim, replace(_context(task, settings, {}), trace=settings.trace)
    outcome = cached("step", claim, context, settings, partial(decide, claim, context))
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
    if task.proved and task.first.witness is None:  # a counterexample would meet all that is proved
        hints = [hint for hint in task.hints if isinstance(hint, UseLemma) and hint.name in task.proved]
        context = _context(alone, settings, task.proved, hints)
        if found := _proof(claim, context, settings):
            look = refute(claim, thorough=False)
            cross_check(claim, look.points)
            return found if look.satisfiable or not why_empty(claim, context) else None
    if not task.unproved and not task.quoted:
        return None
    wider = Claim((*claim.assumptions, *task.unproved), claim.goal)
    if (look := refute(wider, thorough=False)).fault:
        return None
    context = _context(alone, settings, task.proved | task.quoted, task.hints)
    found = _proof(wider, context, settings)
    if not found or not found.claim:
        return None
    if not look.satisfiable and (_clash(found.claim, context) or why_empty(found.claim, context)):
        return None
    if task.quoted.keys().isdisjoint(found.outcome.lemmas):
        cross_check(found.claim, look.points)
    return found


def _clash(claim: Claim, context: Context) -> bool:
    """Anything would follow from displays that contradict one another, such as the opposite of the step."""
    opposite = Claim(claim.assumptions, app("not", claim.goal))
    return any(try_to_prove(absurd, context).proof for absurd in (Claim(claim.assumptions, FALSE), opposite))


def _unproved(task: WithEarlier, settings: Settings) -> Finding:
    """A counterexample accuses the step only if it meets all that the author may have meant."""
    outcome, claim, step, setting = task.first, task.alone.claim, task.step, task.setting
    if outcome.witness is None:
        return Finding(outcome)
    may_accuse = not (setting.doubts or step.quantities or setting.is_statement or setting.by_contradiction)
    # The values that letters with no stated range usually take.
    usual = tuple(premise.formula for premise in setting.presumed if premise.role == "custom")
    own = frozenset(claim.variables)
    layers = {
        "earlier": tuple(formula for formula in task.informative if formula.free <= own),
        "presumed": tuple(premise.formula for premise in setting.presumed if premise.role != "custom"),
        "usual": usual,
        "further": tuple(formula for formula in task.informative if not formula.free <= own),
    }
    fair, breaks = claim, ""
    for name, formulas in layers.items():
        if formulas and (may_accuse or name != "further" or not is_balanced(step)):
            fair = Claim((*fair.assumptions, *formulas), claim.goal)
            found = look_for_fault(fair, thorough=may_accuse)
            if found is None:
                breaks = name
                break
            outcome = found
    assert outcome.witness
    breaks = breaks or _excuse(setting, outcome.witness, fair)
    context = _context(task.alone, settings, {})
    if may_accuse and not breaks:
        advice = missing_hypotheses(claim, outcome.witness, context) if settings.suggest else ()
        return Finding(replace(outcome, suggestion=() if any(map(_is_perverse, advice)) else advice), fair)
    lacks_range = breaks == "usual" or (outcome.verdict == "undefined" and not breaks)
    advice = _goes_without_saying(claim, usual, context) if lacks_range and settings.suggest else ()
    return Finding(Outcome("open", suggestion=advice), None, outcome.witness, breaks)


def _excuse(setting: Setting, witness: Witness, fair: Claim) -> str:
    if witness.undefined_part:
        # Authors who give no range for a letter leave out the conditions for a value too.
        return "usual" if any(premise.role == "custom" for premise in setting.presumed) else ""
    if setting.rounded and not look_for_fault(Claim(fair.assumptions, setting.rounded), thorough=False):
        return "rounding"
    return "" if all(_has_one_law(family, witness.world) for family in setting.identical) else "identical"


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
    subject, bound = hypothesis.args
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
    outcome = try_to_prove(wider, context)
    taken = narrowed(outcome, context)[1] if outcome.proof else ()
    return tuple(formula for formula in candidates if formula in taken)
