"""Checks whole documents: from the answers about their steps to a result for each block."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Mapping, Sequence
from dataclasses import replace

from pacsym.checker.listener import Listener
from pacsym.checker.note_results import check_notes
from pacsym.checker.plan import Entry, LinkClaim, plan
from pacsym.checker.pool import GaveUp
from pacsym.checker.settings import DEFAULTS, Progress, Settings
from pacsym.checker.supports import Dependencies, closure, library_blocks, library_support, support_of
from pacsym.checker.tasks import StepTask
from pacsym.checker.verdicts import Outcome, Result, RunResult, StepResult, Support, status_of, worse, worst
from pacsym.checker.walk import BlockLine, walk
from pacsym.checker.workers import Workers
from pacsym.errors import Place
from pacsym.language.document import Assumption, Block, Document, Run, Step
from pacsym.language.reader import library_documents
from pacsym.models.checks import CheckOutcome, check_named
from pacsym.terms.claim import LIBRARY_PREFIX

_ByKey = dict[str, Result]  # under their names as lemmas


def check_documents(
    documents: Sequence[Document], settings: Settings = DEFAULTS, progress: Progress | None = None
) -> list[Result]:
    """A result for each block of the documents. The files that they use are checked too, as far as needed."""
    with Workers(settings.jobs) as workers:
        return check_with_used(documents, settings, workers, _listening_to(progress))[0]


def _listening_to(progress: Progress | None) -> Listener:
    return Listener(progress) if progress else Listener()


def check_with_used(
    documents: Sequence[Document], settings: Settings, workers: Workers, listener: Listener
) -> tuple[list[Result], list[Result]]:
    """The results of the documents; and those with the results of the files that they use, lemmas first."""
    notes = [document for document in documents if document.displays is not None]
    own = [document for document in documents if document.displays is None]
    used = [other for document in notes for other in document.uses]
    everything = _check(plan([*own, *used]), settings, workers, listener) if own or used else []
    offered = [_places_in(document.uses) for document in notes]
    lemmas = [{r.name: r for r in everything if r.block.place in places} for places in offered]
    of_notes = check_notes(notes, lemmas, settings, workers, listener) if notes else []
    workers.finish_check()
    by_path = {document.path: results for document, results in zip(notes, of_notes, strict=True)}
    asked = {block.place for document in own for block in document.blocks}
    listed = [result for result in everything if result.block.place in asked]
    from_notes = [result for results in by_path.values() for result in results]
    return listed + from_notes, everything + from_notes


def _places_in(documents: Sequence[Document]) -> set[Place]:
    """Those of their blocks, and of the blocks of the files that they use."""
    own = {block.place for document in documents for block in document.blocks}
    return own.union(*[_places_in(document.uses) for document in documents])


def trace(
    block: Block, documents: Sequence[Document], settings: Settings, progress: Progress | None
) -> tuple[Result, list[Support], list[Result]]:
    """One block's result, all that it depends on down to the axioms, and those of these that did not pass."""
    with Workers(settings.jobs) as workers:
        return _trace(block, documents, settings, workers, _listening_to(progress))


def check_one(
    block: Block, documents: Sequence[Document], settings: Settings, progress: Progress | None
) -> Result:
    with Workers(settings.jobs) as workers:
        results = _check_up_to(block, documents, settings, workers, _listening_to(progress))
    return next(result for result in results if result.block is block)


def _notes_with(block: Block, documents: Sequence[Document]) -> list[Document]:
    return [d for d in documents if d.displays is not None and any(b is block for b in d.blocks)]


def _check_up_to(
    block: Block, documents: Sequence[Document], settings: Settings, workers: Workers, listener: Listener
) -> list[Result]:
    """The block, and those of the documents that it may rest on."""
    if notes := _notes_with(block, documents):
        return check_with_used(notes, settings, workers, listener)[1]
    own = [document for document in documents if document.displays is None]
    return _check(plan(own, only=[block]), settings, workers, listener)


def _trace(
    block: Block, documents: Sequence[Document], settings: Settings, workers: Workers, listener: Listener
) -> tuple[Result, list[Support], list[Result]]:
    notes, results = (
        _notes_with(block, documents),
        _check_up_to(block, documents, settings, workers, listener),
    )
    result = next(result for result in results if result.block is block)
    direct, unproved_displays = _through_displays(result, results) if notes else (result.supports, [])
    behind = {support_of(other.block): other for other in results}
    library = {support_of(other): other for other in library_blocks().values() if other.kind == "theorem"}
    while True:
        supports = closure(direct, lambda support: behind[support].supports if support in behind else ())
        # Only its proof shows what a theorem of the library uses.
        unproved = [library[support] for support in supports if support in library and support not in behind]
        if not unproved:
            break
        for other in _check(plan(library_documents(), only=unproved), settings, workers, listener):
            behind[support_of(other.block)] = other
    checked = [behind[support] for support in supports if support in behind]
    return result, supports, [*unproved_displays, *(other for other in checked if other.status != "passed")]


def _through_displays(result: Result, results: Sequence[Result]) -> tuple[tuple[Support, ...], list[Result]]:
    """What a display and those behind it use; and those behind it whose step is not proved."""
    dependencies = Dependencies(results)
    holders = {id(step): other for other in results for step in other.steps}
    supports, unproved = list(result.supports), {}
    for premise in dependencies.behind(result.steps):
        step = dependencies.step_at(premise.place, premise.number)
        if step is None:
            supports.append(Support("cited", premise.name or premise.text, premise.place))
            continue
        holder = holders[id(step)]
        supports += [Support("display", premise.name, premise.place)] * (holder is not result)
        supports += [support for support in step.supports if support.kind != "display"]
        if step.verdict != "proved" and holder is not result:
            unproved[id(holder)] = holder
    return tuple(dict.fromkeys(supports)), list(unproved.values())


def _check(entries: list[Entry], settings: Settings, workers: Workers, listener: Listener) -> list[Result]:
    for run in (run for entry in entries for run in entry.block.runs):
        check_named(run.check, run.place)
    results: list[Result] = []
    library: dict[str, Result] = {}
    for entry, lines in zip(entries, walk(entries, settings, workers, listener), strict=True):
        results.append(_result(entry, lines, results, library))
        if entry.in_library:
            library[entry.key] = results[-1]
    return [_with_repairs(result, entry, results) for entry, result in zip(entries, results, strict=True)]


def _result(entry: Entry, lines: list[BlockLine], earlier: list[Result], library: _ByKey) -> Result:
    block = entry.block
    steps, runs, notes = [], [], []
    unchecked: list[Assumption] = []
    supports: list[Support] = [support_of(other.block) for other in entry.modelled_on]
    used = [earlier[other.index] for other in entry.modelled_on]
    for line in lines:
        if isinstance(line.part, Run) and isinstance(line.answer, CheckOutcome):
            runs.append(RunResult(line.part, line.answer))
        elif isinstance(line.part, Run):
            assert isinstance(line.answer, GaveUp)
            runs.append(RunResult(line.part, None, line.answer.reason))
        elif isinstance(line.part, LinkClaim):
            if isinstance(line.answer, Outcome) and line.answer.theorem:
                supports += [library_support(k) for k in line.answer.lemmas if k.startswith(LIBRARY_PREFIX)]
            else:
                unchecked.append(line.part.assumption)
        elif isinstance(line.part, Step):
            offered = line.task.lemmas if isinstance(line.task, StepTask) else ()
            others = (*entry.offered, *entry.hints[line.position].entries)
            checked = {other.key: earlier[other.index] for other in others if other.index in offered}
            step = _step_result(line.part, line, ChainMap(checked, library))
            steps.append(step)
            used += filter(None, (checked.get(key) or library.get(key) for key in step.outcome.lemmas))
            if status_of(step.verdict) == "open":
                notes += _unusable(entry, line.position, lines, earlier)

    verdicts = [step.verdict for step in steps] + [run.verdict for run in runs]
    verdict = worst([*verdicts, "cited"] if block.kind == "cited" else verdicts)
    status = status_of(verdict)
    if block.kind == "erratum":
        status = "passed" if verdict in ("refuted", "undefined") else "open" if status == "open" else "failed"
        if status != "passed":
            notes.append(f"an erratum must be refuted or undefined, but this one is {verdict}")
    for other in entry.modelled_on:
        if earlier[other.index].status != "passed":
            status = worse(status, earlier[other.index].status)
            notes.append(f"it assumes what {other.block.name} says, which did not pass")

    supports += [support for step in steps for support in step.supports]
    supports += [behind for result in used for behind in result.supports if behind.is_trusted]
    return Result(
        block,
        verdict,
        status,
        tuple(steps),
        tuple(runs),
        tuple(dict.fromkeys(supports)),
        notes=tuple(dict.fromkeys(notes)),
        unchecked_links=tuple(dict.fromkeys([*unchecked, *(a for r in used for a in r.unchecked_links)])),
    )


def _step_result(step: Step, line: BlockLine, offered: Mapping[str, Result]) -> StepResult:
    if not isinstance(line.task, StepTask):
        return StepResult(step, Outcome("unread", reason=step.unread))
    outcome = line.answer
    if isinstance(outcome, GaveUp):
        outcome = Outcome("cited" if line.task.cited else "open", reason=outcome.reason)
    assert isinstance(outcome, Outcome)
    supports = (support_of(offered[k].block) if k in offered else library_support(k) for k in outcome.lemmas)
    return StepResult(step, outcome, line.task.claim, line.task.known, tuple(supports))


def _unusable(entry: Entry, position: int, lines: list[BlockLine], earlier: list[Result]) -> list[str]:
    """Why an open step did not get what its hints name, or a lemma of another file, which is not shown."""
    hints = entry.hints[position]
    unseen = [other for other in entry.offered if not other.listed]
    failed = [other.block for other in (*hints.entries, *unseen) if earlier[other.index].status != "passed"]
    names = [f"{block.name} ({block.place.file}:{block.place.line})" for block in failed]
    names += [entry.block.steps[have].name for have in hints.haves if not lines[have].passes]
    return [f"{name} did not pass, so it was not used" for name in names]


def _with_repairs(result: Result, entry: Entry, results: list[Result]) -> Result:
    for repair in (results[other.index] for other in entry.repairs):
        if repair.status != "passed":
            notes = (*result.notes, f"its repair {repair.name} did not pass")
            result = replace(result, status=worse(result.status, repair.status), notes=notes)
    return result
