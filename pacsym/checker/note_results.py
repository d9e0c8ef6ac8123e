"""From the findings on the steps of some notes to a result for each display."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from pacsym.checker.listener import Listener
from pacsym.checker.note_tasks import Finding, is_balanced
from pacsym.checker.notes import Relation, decide_all, relations_of
from pacsym.checker.settings import Settings
from pacsym.checker.supports import Dependencies, library_support, support_of
from pacsym.checker.verdicts import Outcome, Result, StepResult, Support, Suspect, Taken, status_of, worst
from pacsym.checker.workers import Workers
from pacsym.language.document import Block, Document, Step
from pacsym.language.setting import Doubt, Given
from pacsym.notation.latex_names import name_to_latex
from pacsym.terms.claim import Claim
from pacsym.terms.term import Term

_ByName = Mapping[str, Result]
_CIRCULAR = "its proof is circular: it follows only from lines that rest on it"
_ROUNDED = "the decimal is right only once rounded; write \\approx"


def check_notes(
    notes: Sequence[Document],
    used: Sequence[_ByName],
    settings: Settings,
    workers: Workers,
    listener: Listener,
) -> list[list[Result]]:
    """The results of each document. `used` holds, for each, those of the .deriv files that it uses."""
    tables = [relations_of(document, lemmas) for document, lemmas in zip(notes, used, strict=True)]
    for relation in decide_all(
        [one for table in tables for one in table.values()], settings, workers, listener
    ):
        if listener.on_step and isinstance(relation.item, Step):
            listener.on_step(_step_result(relation))
    results = [_results(document, table) for document, table in zip(notes, tables, strict=True)]
    return [_with_what_is_behind(own, lemmas) for own, lemmas in zip(results, used, strict=True)]


def _results(document: Document, relations: Mapping[int, Relation]) -> list[Result]:
    """A statement may be used before its proof. If that proof then rests on it, it is no proof."""
    results = [_result(block, relations) for block in document.blocks]
    dependencies = Dependencies(results)
    circular = [
        setting.number
        for result in results
        for step in result.steps
        if (setting := step.step.setting) and setting.is_statement
        if any(premise.number == setting.number for premise in dependencies.behind([step]))
    ]
    for number in circular:
        relations[number].final = Finding(Outcome("open", reason=_CIRCULAR))
    return [_result(block, relations) for block in document.blocks] if circular else results


def _with_what_is_behind(results: Sequence[Result], used: _ByName) -> list[Result]:
    """What a lemma of a .deriv file takes on trust, so does each display that rests on it."""
    lemmas = {support_of(result.block): result for result in used.values()}
    dependencies, completed = Dependencies(results), []
    for result in results if lemmas else ():
        earlier = [dependencies.step_at(p.place, p.number) for p in dependencies.behind(result.steps)]
        steps = [*result.steps, *filter(None, earlier)]
        behind = [lemmas[support] for step in steps for support in step.supports if support in lemmas]
        trusted = [s for r in behind for s in (support_of(r.block), *r.supports) if s.is_trusted]
        links = tuple(dict.fromkeys(link for other in behind for link in other.unchecked_links))
        supports = tuple(dict.fromkeys([*result.supports, *trusted]))
        completed.append(replace(result, supports=supports, unchecked_links=links))
    return completed or list(results)


def _result(block: Block, relations: Mapping[int, Relation]) -> Result:
    steps = tuple(_step_result(relations[step.setting.number]) for step in block.steps if step.setting)
    verdict = worst(step.verdict for step in steps) if steps else "cited"
    counted = [step.verdict for step in steps if not step.is_expected]
    status = status_of(worst(counted)) if counted else "passed"
    supports = [support for step in steps for support in step.supports if support.kind != "display"]
    doubtful = [
        (given, found.outcome.witness)
        for given in block.given
        if (found := relations[given.number].final) and found.outcome.witness
    ]
    return Result(block, verdict, status, steps, (), tuple(dict.fromkeys(supports)), doubtful=tuple(doubtful))


def _step_result(relation: Relation) -> StepResult:
    step, finding, setting = relation.item, relation.final, relation.setting
    assert isinstance(step, Step) and finding
    if setting.misfits:
        return StepResult(
            step, Outcome("open", reason=step.unread), suspect=Suspect(None, (), is_likely=True)
        )
    if step.formula is None:
        return StepResult(step, finding.outcome)
    claim = finding.claim or Claim(tuple(premise.formula for premise in setting.granted), step.formula)
    outcome, suspect = finding.outcome, None
    if finding.counterexample:
        suspect, reason = _suspect(step, finding)
        outcome = replace(outcome, reason=reason, tightest=None if suspect else finding.counterexample)
    is_decided = finding.claim is not None or suspect is not None
    premises = dict.fromkeys(_premises(relation, claim, finding)) if is_decided else {}
    supports = tuple(_support(relation, key) for key in outcome.lemmas)
    return StepResult(
        step, outcome, claim, (), supports, tuple(premises), suspect, finding.counterexample is not None
    )


def _support(relation: Relation, key: str) -> Support:
    if key in relation.offered:
        other = relation.siblings[relation.offered[key].numbers[0]]
        return Support(
            "display" if key not in relation.quoted else "cited",
            _name(other),
            other.item.place,
            number=other.number,
        )
    return support_of(relation.used[key].block) if key in relation.used else library_support(key)


def _name(relation: Relation) -> str:
    is_statement = isinstance(relation.item, Given) or relation.setting.is_statement
    return relation.block.theorem.name if is_statement and relation.block.theorem else relation.block.name


def _premises(relation: Relation, claim: Claim, finding: Finding) -> Iterator[Taken]:
    setting = relation.setting
    # Only a counterexample takes what is presumed. A proof that has the same formula has it from a display.
    presumed = [p for p in setting.presumed if p.role != "custom" and finding.outcome.verdict != "proved"]
    stated = [p for p in (*setting.granted, *presumed) if p.formula in claim.assumptions]
    for premise in (*setting.reading, *stated):
        yield Taken(premise.place, premise.text, premise.role)
    granted = {premise.formula for premise in stated}
    for premise in setting.asserted:
        if premise.formula in claim.assumptions and premise.formula not in granted:
            yield Taken(premise.place, premise.text, premise.role, proved=False)
    keys: list[Term | str] = [*(f for f in claim.assumptions if f not in granted), *finding.outcome.lemmas]
    for key in keys:
        yield from _earlier(relation, key) if key in relation.offered else ()


def _earlier(relation: Relation, key: Term | str) -> Iterator[Taken]:
    """An unproved chain is taken whole, though some of its links may be proved."""
    numbers = relation.offered[key].numbers
    may_be_proved = len(numbers) > 1 or (isinstance(key, str) and key not in relation.quoted)
    for other in (relation.siblings[number] for number in numbers):
        item = other.item
        text = item.written if isinstance(item, Given) else other.setting.written
        role = "statement" if isinstance(item, Given) or other.setting.is_statement else "display"
        is_proved = may_be_proved and isinstance(item, Step) and other.lemma is not None
        yield Taken(item.place, f"${text}$", role, is_proved, _name(other), other.number)


def _suspect(step: Step, finding: Finding) -> tuple[Suspect | None, str]:
    """A counterexample that accuses nobody is worth a look, unless a named quantity explains it."""
    setting, witness = step.setting, finding.counterexample
    assert setting and witness and step.formula
    if setting.caveat:
        return None, f"it was not proved, but {setting.caveat}"
    if finding.breaks in ("earlier", "further") and not is_balanced(step):
        return None, "it needs the earlier displays, and no proof from them was found"
    names = [quantity.name for quantity in step.quantities]
    if names and not is_balanced(step):
        fault = "has no value" if witness.undefined_part else "fails"
        return None, f"it {fault} for some values of {', '.join(names)}, which may not occur"
    doubts = [*setting.doubts, *(Doubt(step.place, f"${name_to_latex(name)}$") for name in names)]
    if finding.breaks in ("presumed", "usual"):
        kept = [p for p in setting.presumed if (p.role == "custom") == (finding.breaks == "usual")]
        doubts += [Doubt(premise.place, premise.text) for premise in kept]
    elif finding.breaks in ("earlier", "further"):
        doubts.append(Doubt(step.place, "the earlier displays may rule this point out"))
    elif finding.breaks == "rounding":
        doubts.append(Doubt(step.place, _ROUNDED))
    elif finding.breaks == "identical":
        doubts.append(Doubt(step.place, "identically distributed"))
    if setting.by_contradiction:
        doubts.append(Doubt(step.place, "it is in a proof by contradiction"))
    if setting.is_statement and not doubts:
        doubts.append(Doubt(step.place, "it is a theorem's statement"))
    return Suspect(witness, tuple(dict.fromkeys(doubts)), finding.is_likely_slip(step)), ""
