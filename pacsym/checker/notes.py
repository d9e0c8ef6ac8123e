"""Checks the steps of some notes.

Every step is first tried from its hypotheses alone, in any order. One that is not proved then waits for the
verdicts of the earlier relations chosen for it. A task is posed only from final verdicts, so the results do
not depend on the number of workers.
"""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from pacsym.checker.cache import has_record
from pacsym.checker.listener import Listener, glances
from pacsym.checker.note_tasks import Alone, Caution, Finding, NoteTask, Offer, Quoted, WithEarlier
from pacsym.checker.note_work import work
from pacsym.checker.plan import MAX_UNHINTED_LEMMAS, unknown_name
from pacsym.checker.pool import GaveUp
from pacsym.checker.settings import Settings
from pacsym.checker.supports import closure
from pacsym.checker.verdicts import Outcome, Result, Verdict
from pacsym.checker.workers import Workers
from pacsym.language.document import Block, Document, Step, as_lemma
from pacsym.language.reader import library_lemmas
from pacsym.language.setting import Earlier, Given, Setting
from pacsym.terms.claim import LIBRARY_PREFIX, Claim, Hint, UseLemma
from pacsym.terms.term import Term

# Most steps of real notes stay open, and must not cost a full search each.
EFFORT, EFFORT_IF_OPAQUE = 0.3, 0.1


@dataclass(eq=False)
class Relation:
    """A step or a statement of a document, and what is known of it so far."""

    block: Block
    item: Step | Given
    number: int
    siblings: Mapping[int, Relation] = field(repr=False)
    used: Mapping[str, Result] = field(repr=False)  # the results of the .deriv files that the notes use
    first: Outcome | None = None  # from its hypotheses alone
    final: Finding | None = None
    offered: dict[Term | str, Earlier] = field(default_factory=dict)  # by formula, or by key as a lemma
    quoted: dict[str, Claim] = field(default_factory=dict)  # those of the lemmas that have no proof

    @property
    def setting(self) -> Setting:
        assert isinstance(self.item, Step) and self.item.setting
        return self.item.setting

    @property
    def is_unusable(self) -> bool:
        """It is accused, unread, or a piece of algebra that seems wrong."""
        if self.final is None or self.final.outcome.verdict in ("refuted", "undefined", "vacuous", "unread"):
            return self.final is not None
        step = self.item
        return isinstance(step, Step) and not step.quantities and self.final.is_likely_slip(step)

    @property
    def lemma(self) -> Claim | None:
        """What it says, if it is proved and takes nothing that is not."""
        final = self.final
        if not final or final.outcome.verdict != "proved" or not final.claim:
            return None
        granted = {premise.formula for premise in self.setting.granted}
        takes_quoted = any(key in self.quoted for key in final.outcome.lemmas)
        return final.claim if granted.issuperset(final.claim.assumptions) and not takes_quoted else None


def relations_of(document: Document, used: Mapping[str, Result]) -> dict[int, Relation]:
    found: dict[int, Relation] = {}
    for block in document.blocks:
        for step in block.steps:
            if step.setting:
                found[step.setting.number] = Relation(block, step, step.setting.number, found, used)
        found |= {given.number: Relation(block, given, given.number, found, used) for given in block.given}
    return found


def decide_all(
    relations: Sequence[Relation], settings: Settings, workers: Workers, listener: Listener
) -> Iterator[Relation]:
    """Gives each relation its final finding, and yields it then."""
    workers.use(partial(work, settings))
    first = {relation: task for relation in relations if (task := _first_task(relation))}
    urgent = _behind_mistakes(first, settings, workers, listener) if listener.on_step else set()
    ready = deque(sorted(first.items(), key=lambda pair: pair[0] not in urgent))
    running: dict[int, Relation] = {}  # by the identity of the task
    waiting: defaultdict[Relation, list[Relation]] = defaultdict(list)  # by one relation that they wait for
    done = len(relations) - len(first)

    def resume(relation: Relation) -> None:
        alone = first[relation]
        assert isinstance(alone, Alone)
        if pending := next((other for other in _awaited(relation) if not other.final), None):
            waiting[pending].append(relation)
        else:
            ready.appendleft((relation, _with_earlier(relation, alone)))

    while ready or running:
        while ready and workers.has_room:
            relation, task = ready.popleft()
            running[id(task)] = relation
            workers.submit(task, settings.timeout)
        for task, found in workers.collect():
            relation = running.pop(id(task))
            if isinstance(found, GaveUp):
                verdict: Verdict = "cited" if isinstance(task, Quoted) else "open"
                found = Finding(Outcome(verdict, reason=found.reason))
            if isinstance(task, Alone) and not found.outcome.theorem:
                relation.first = found.outcome
                resume(relation)
                continue
            relation.final, done = found, done + 1
            for other in waiting.pop(relation, ()):
                resume(other)
            yield relation
        listener.progress(done, len(relations), relation.block.name)


def _behind_mistakes(
    first: Mapping[Relation, NoteTask], settings: Settings, workers: Workers, listener: Listener
) -> set[Relation]:
    """The steps that a quick look may accuse, and the relations that these must wait for."""
    claims = {
        relation: task.claim
        for relation, task in first.items()
        if isinstance(task, Alone)
        and isinstance(relation.item, Step)
        and Caution.of(relation.item).may_accuse
        if not (settings.cache and has_record(task.claim))
    }
    steps, found = list(claims), glances(list(claims.values()), settings, workers, listener)
    faulty = [steps[position] for position, _ in found]
    return set(closure(faulty, lambda one: _awaited(one) if isinstance(one.item, Step) else ()))


def _first_task(relation: Relation) -> NoteTask | None:
    """One that needs no task gets its verdict at once."""
    item = relation.item
    if isinstance(item, Given) and item.claim:
        return Quoted(item.claim)
    if isinstance(item, Step) and item.formula:
        return _alone(relation, item)
    outcome = Outcome("unread", reason=item.unread) if isinstance(item, Step) else Outcome("cited")
    relation.final = Finding(outcome)
    return None


def _is_pending(relation: Relation, other: Relation) -> bool:
    """A statement whose proof comes after the step is only quoted there."""
    if not isinstance(other.item, Step) or not other.setting.is_statement:
        return False
    return _last_number(other) >= _last_number(relation)


def _last_number(relation: Relation) -> int:
    proof = relation.setting.earlier if relation.setting.is_statement else ()
    return max([relation.number, *(number for earlier in proof for number in earlier.numbers)])


def _awaited(relation: Relation) -> set[Relation]:
    others = {relation.siblings[number] for earlier in relation.setting.earlier for number in earlier.numbers}
    return {other for other in others if not _is_pending(relation, other)}


def _alone(relation: Relation, step: Step) -> Alone:
    setting, used = relation.setting, relation.used
    assert step.formula
    hints = [_resolved(hint, used, step) for hint in step.hints]
    named = [hint.name for hint in hints if isinstance(hint, UseLemma) and hint.name in used]
    offered = [used[name] for name in [*list(used)[-MAX_UNHINTED_LEMMAS:], *named]]
    passed = [result for result in offered if result.status == "passed" and result.kind != "erratum"]
    lemmas = {result.name: lemma for result in passed if (lemma := as_lemma(result.block))}
    withheld = used.keys() - lemmas.keys()
    return Alone(
        Claim(tuple(dict.fromkeys(premise.formula for premise in setting.granted)), step.formula),
        tuple(premise.formula for premise in setting.granted if premise.role == "custom"),
        tuple(hint for hint in hints if not isinstance(hint, UseLemma) or hint.name not in withheld),
        Offer(lemmas),
        1.0 if setting.is_annotated else EFFORT_IF_OPAQUE if _has_lone_quantity(step) else EFFORT,
    )


def _has_lone_quantity(step: Step) -> bool:
    """Whether only one side has some quantity, of which no hypothesis speaks. It is seldom proved."""
    assert step.formula and step.setting
    sides = (step.formula.args[1] if step.formula.op == "implies" else step.formula).args
    stated = [premise.formula.free for premise in step.setting.granted if premise.role != "custom"]
    shared = frozenset.intersection(*[side.free for side in sides]) if sides else frozenset()
    return not step.formula.free.difference(shared, *stated).isdisjoint(step.quantities)


def _resolved(hint: Hint, used: Mapping[str, Result], step: Step) -> Hint:
    if not isinstance(hint, UseLemma) or hint.name in used or hint.name in library_lemmas():
        return hint
    if LIBRARY_PREFIX + hint.name not in library_lemmas():
        mend = "name the label of an earlier display or theorem, or a lemma"
        raise unknown_name("label or lemma", hint.name, [*used, *library_lemmas()], step.place, mend)
    return replace(hint, name=LIBRARY_PREFIX + hint.name)


def _instances(key: str, lemma: Claim, earlier: Earlier) -> Iterator[UseLemma]:
    """With its letters as they are here; and, if it is cited, wherever it matches."""
    values = dict(earlier.values)
    if earlier.formula is not None or not earlier.general:
        yield UseLemma(key, tuple((v.name, values.get(v, v)) for v in lemma.variables))
    if earlier.cited or earlier.general or earlier.is_for_all:
        yield UseLemma(key)


def _with_earlier(relation: Relation, alone: Alone) -> WithEarlier:
    step, setting = relation.item, relation.setting
    assert isinstance(step, Step) and relation.first
    proved: dict[str, Claim] = {}
    hints: list[Hint] = []
    unproved, informative = [], []
    keys: dict[Relation, str] = {}

    def key_of(link: Relation) -> str:
        """It has no line number, so an edit further up leaves the task as it was."""
        return keys.setdefault(link, f"earlier.{len(keys)}")

    for earlier in setting.earlier:
        links = [relation.siblings[number] for number in earlier.numbers]
        settled = [link for link in links if not _is_pending(relation, link)]
        if any(link.is_unusable for link in settled):
            continue
        if len(settled) == len(links) and all(link.lemma for link in links):
            for link in links:
                assert link.lemma
                proved[key_of(link)] = link.lemma
                relation.offered[key_of(link)] = replace(earlier, numbers=(link.number,))
                hints += _instances(key_of(link), link.lemma, earlier)
            continue
        has_fault = any(link.first and link.first.witness for link in settled)
        is_understood = isinstance(links[0].item, Step) or links[0].item.claim
        general = earlier.general if is_understood and not has_fault else None
        if general:
            relation.quoted[key_of(links[0])] = general
            relation.offered[key_of(links[0])] = earlier
            hints += [UseLemma(key_of(links[0]))]
        if earlier.formula is not None:
            unproved.append(earlier.formula)
            relation.offered.setdefault(earlier.formula, earlier)
            is_vague = any(isinstance(link.item, Given) or link.item.quantities for link in links)
            informative += [earlier.formula] * (has_fault or (is_vague and not general))
    asserted = [premise.formula for premise in setting.asserted]
    is_opaque = step.quantities and not setting.is_annotated
    return WithEarlier(
        replace(alone, effort=EFFORT_IF_OPAQUE) if is_opaque else alone,
        Caution.of(step),
        relation.first,
        Offer(proved),
        tuple(dict.fromkeys(hints)),
        Offer(relation.quoted),
        tuple(dict.fromkeys([*unproved, *asserted])),
        tuple(dict.fromkeys([*informative, *asserted])),
    )
