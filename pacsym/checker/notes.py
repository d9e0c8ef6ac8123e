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

from pacsym.checker.note_tasks import Alone, Finding, NoteTask, Quoted, WithEarlier, is_balanced, work
from pacsym.checker.plan import MAX_UNHINTED_LEMMAS, unknown_name
from pacsym.checker.pool import GaveUp, Pool, ignoring_number
from pacsym.checker.settings import Progress, Settings
from pacsym.checker.verdicts import Outcome, Result
from pacsym.language.document import Block, Document, Step
from pacsym.language.lemmas import as_lemma, library_lemmas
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
    first: Finding | None = None
    final: Finding | None = None
    task: Alone | WithEarlier | None = None
    offered: dict[Term | str, Earlier] = field(default_factory=dict)  # by formula, or by key as a lemma
    awaited: int = 0

    @property
    def key(self) -> str:
        return f"{self.block.name}.{self.number}"

    @property
    def setting(self) -> Setting:
        assert isinstance(self.item, Step) and self.item.setting
        return self.item.setting

    @property
    def is_unusable(self) -> bool:
        """It is accused, unread, or a piece of algebra that seems wrong."""
        if self.final is None or self.final.outcome.verdict in ("refuted", "undefined", "vacuous", "unread"):
            return self.final is not None
        is_plain = isinstance(self.item, Step) and not self.item.quantities and self.item.formula is not None
        return isinstance(self.item, Step) and is_plain and self.final.is_likely_slip(self.item)

    @property
    def lemma(self) -> Claim | None:
        """What it says, if it is proved and takes nothing that is not."""
        final = self.final
        if not final or final.outcome.verdict != "proved" or not final.claim:
            return None
        granted = {premise.formula for premise in self.setting.granted}
        quoted = dict(self.task.quoted) if isinstance(self.task, WithEarlier) else {}
        is_whole = granted.issuperset(final.claim.assumptions) and quoted.keys().isdisjoint(
            final.outcome.lemmas
        )
        return final.claim if is_whole else None


def relations_of(document: Document, used: Mapping[str, Result]) -> dict[int, Relation]:
    found: dict[int, Relation] = {}
    for block in document.blocks:
        found |= {
            s.setting.number: Relation(block, s, s.setting.number, found, used)
            for s in block.steps
            if s.setting
        }
        found |= {given.number: Relation(block, given, given.number, found, used) for given in block.given}
    return found


def decide_all(relations: Sequence[Relation], settings: Settings, progress: Progress | None) -> None:
    library_lemmas()  # read once, before there are workers
    with Pool(partial(ignoring_number, partial(work, settings)), settings.jobs) as pool:
        _Schedule(relations, settings).run(pool, progress)


class _Schedule:
    def __init__(self, relations: Sequence[Relation], settings: Settings) -> None:
        self.relations, self.settings = relations, settings
        self.positions = {relation: position for position, relation in enumerate(relations)}
        self.ready: deque[tuple[int, NoteTask]] = deque()
        self.waiting: defaultdict[Relation, list[Relation]] = defaultdict(list)
        self.done = 0
        settled = []
        for position, relation in enumerate(relations):
            item = relation.item
            if isinstance(item, Given) and item.claim:
                self.ready.append((position, Quoted(item.claim)))
            elif isinstance(item, Step) and item.formula:
                relation.task = _alone(relation, item)
                self.ready.append((position, relation.task))
            else:
                unread = Outcome("unread", reason=item.unread) if isinstance(item, Step) else Outcome("cited")
                settled.append((relation, Finding(unread)))
        for relation, finding in settled:
            self.settle(relation, finding)

    def run(self, pool: Pool[tuple[int, NoteTask], Finding], progress: Progress | None) -> None:
        while self.done < len(self.relations):
            while self.ready and pool.has_room:
                pool.submit(self.ready.popleft(), self.settings.timeout)
            for (position, task), found in pool.collect():
                relation = self.relations[position]
                if isinstance(found, GaveUp):
                    found = Finding(
                        Outcome("cited" if isinstance(task, Quoted) else "open", reason=found.reason)
                    )
                self.take(relation, task, found)
                if progress:
                    progress(self.done, len(self.relations), relation.block.name)

    def take(self, relation: Relation, task: NoteTask, found: Finding) -> None:
        if not isinstance(task, Alone):
            seconds = found.outcome.seconds + (relation.first.outcome.seconds if relation.first else 0)
            self.settle(relation, replace(found, outcome=replace(found.outcome, seconds=seconds)))
            return
        relation.first = found
        if found.outcome.verdict in ("proved", "vacuous"):
            self.settle(relation, found)
            return
        for other in _awaited(relation):
            if other.final is None:
                relation.awaited += 1
                self.waiting[other].append(relation)
        if not relation.awaited:
            self.pose_again(relation)

    def settle(self, relation: Relation, finding: Finding) -> None:
        relation.final = finding
        self.done += 1
        for other in self.waiting.pop(relation, ()):
            other.awaited -= 1
            if not other.awaited:
                self.pose_again(other)

    def pose_again(self, relation: Relation) -> None:
        relation.task = _with_earlier(relation)
        self.ready.appendleft((self.positions[relation], relation.task))


def _is_pending(relation: Relation, other: Relation) -> bool:
    """A statement whose proof comes after the step is only quoted there."""
    if not isinstance(other.item, Step) or not other.setting.is_statement:
        return False
    return _last_number(other) >= _last_number(relation)


def _last_number(relation: Relation) -> int:
    setting = relation.setting
    return max(
        [
            relation.number,
            *(n for earlier in setting.earlier for n in earlier.numbers if setting.is_statement),
        ]
    )


def _awaited(relation: Relation) -> set[Relation]:
    others = {relation.siblings[number] for earlier in relation.setting.earlier for number in earlier.numbers}
    return {other for other in others if not _is_pending(relation, other)}


def _alone(relation: Relation, step: Step) -> Alone:
    setting = relation.setting
    assert step.formula
    hints = [_resolved(hint, relation.used, step) for hint in step.hints]
    named = [hint.name for hint in hints if isinstance(hint, UseLemma) and hint.name in relation.used]
    offered = [
        relation.used[name] for name in dict.fromkeys([*list(relation.used)[-MAX_UNHINTED_LEMMAS:], *named])
    ]
    lemmas = [(result.name, as_lemma(result.block)) for result in offered if result.status == "passed"]
    available = {name: lemma for name, lemma in lemmas if lemma and relation.used[name].kind != "erratum"}
    return Alone(
        Claim(tuple(dict.fromkeys(premise.formula for premise in setting.granted)), step.formula),
        tuple(premise.formula for premise in setting.granted if premise.role == "custom"),
        tuple(
            h
            for h in hints
            if not isinstance(h, UseLemma) or h.name in available or h.name not in relation.used
        ),
        tuple(available.items()),
        1.0 if setting.is_annotated else EFFORT_IF_OPAQUE if step.quantities else EFFORT,
    )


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
    if earlier.cited or earlier.general:
        yield UseLemma(key)


def _with_earlier(relation: Relation) -> WithEarlier:
    step, setting, alone = relation.item, relation.setting, relation.task
    assert isinstance(step, Step) and isinstance(alone, Alone) and relation.first
    proved: dict[str, Claim] = {}
    quoted: dict[str, Claim] = {}
    hints: list[Hint] = []
    unproved, informative = [], []
    for earlier in setting.earlier:
        links = [relation.siblings[number] for number in earlier.numbers]
        settled = [link for link in links if not _is_pending(relation, link)]
        if any(link.is_unusable for link in settled):
            continue
        if len(settled) == len(links) and all(link.lemma for link in links):
            for link in links:
                assert link.lemma
                proved[link.key] = link.lemma
                relation.offered[link.key] = replace(earlier, numbers=(link.number,))
                hints += _instances(link.key, link.lemma, earlier)
            continue
        has_fault = any(link.first and link.first.outcome.witness for link in settled)
        is_general = (
            earlier.general is not None
            and not has_fault
            and (isinstance(links[0].item, Step) or bool(links[0].item.claim))
        )
        if earlier.general and is_general:
            quoted[links[0].key] = earlier.general
            relation.offered[links[0].key] = earlier
            hints += [UseLemma(links[0].key)]
        if earlier.formula is not None:
            unproved.append(earlier.formula)
            relation.offered.setdefault(earlier.formula, earlier)
            is_vague = any(isinstance(link.item, Given) or link.item.quantities for link in links)
            informative += [earlier.formula] * (has_fault or (is_vague and not is_general))
    asserted = [premise.formula for premise in setting.asserted]
    return WithEarlier(
        alone,
        relation.first.outcome,
        tuple(proved.items()),
        tuple(dict.fromkeys(hints)),
        tuple(quoted.items()),
        tuple(dict.fromkeys([*unproved, *asserted])),
        tuple(dict.fromkeys([*informative, *asserted])),
        tuple(premise.formula for premise in setting.presumed if premise.role != "custom"),
        tuple(premise.formula for premise in setting.presumed if premise.role == "custom"),
        setting.rounded,
        setting.identical,
        not (setting.doubts or step.quantities or setting.is_statement or setting.by_contradiction),
        is_balanced(step),
    )
