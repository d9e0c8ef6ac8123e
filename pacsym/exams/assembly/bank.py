"""Chooses the exercises of an exam, and has their variants made and certified on worker processes.

The choice does not depend on the students, the language, the number of variants or the workers.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial, reduce
from operator import or_
from random import Random

from pacsym.checker.pool import GaveUp, Pool
from pacsym.checker.settings import Progress, Settings
from pacsym.checker.sources import read_documents
from pacsym.course import course_derivations, installed_courses
from pacsym.errors import InputError
from pacsym.exams.exercise import DIFFICULTIES, Exercise, Workshop
from pacsym.exams.inputs.spec import Spec, one_of
from pacsym.exams.kinds import all_kinds
from pacsym.exams.material.certifier import Certifier
from pacsym.exams.material.theorems import theorems_of
from pacsym.exams.question import Choices, Question
from pacsym.exams.text import Phrase
from pacsym.exams.writing.leaks import Exposure, compatible, exposure
from pacsym.language.document import Document

DEFAULT_COUNT = 10
_SECONDS_A_QUESTION = 120  # a backstop only: the search is limited by work
_MOST_REPEATS = 40
_MOST_REHASHES = 2  # old questions with new choices, in a row: the exercise is on its second pass
_SPARES = 3  # further questions asked of an exercise whose next one cannot share the paper
_MOST_RECONSIDERED = 60  # exercises among which a paper is looked for, when taking them in turn fails


@dataclass(frozen=True)
class ExamSlot:
    """One place on the papers, with the questions that may fill it."""

    kind: str
    title: Phrase
    exercise: Exercise
    points: Fraction
    variants: tuple[Question, ...]


@dataclass(eq=False)
class _Supply:
    """The questions that one exercise has given so far."""

    kind: str
    exercise: Exercise
    seed: str
    rank: float
    asked: int = 0  # how many different questions were last asked of it
    spares: int = 0
    made: list[Question] = field(default_factory=list)
    is_spent: bool = False

    @property
    def leading(self) -> list[Question]:
        """The first questions that could share a paper."""
        firsts: dict[Hashable, Question] = {}
        for question in self.made:
            firsts.setdefault(question.gist, question)
        return list(firsts.values())[: self.asked]


def derivations_of(spec: Spec) -> list[Document]:
    return read_documents(spec.derivations or course_derivations())


def catalogue(spec: Spec, documents: Sequence[Document]) -> list[tuple[str, Exercise]]:
    """Every exercise that the exam may draw on, with its kind. Some may turn out to have no question."""
    level = DIFFICULTIES.index(spec.difficulty)
    theorems = theorems_of(documents)
    found = []
    for name, kind in all_kinds().items():
        exercises = kind.from_theorems(theorems, level)
        if not spec.derivations or (spec.questions.get(name) and not exercises):
            exercises += kind.built_in(level)
        found += [(name, exercise) for exercise in exercises]
    parameters = sorted({name for _, exercise in found for name in exercise.parameters})
    for name in spec.parameters:
        one_of(name, parameters, "parameter", spec.place)
    topics = {topic for _, exercise in found for topic in exercise.topics}
    for topic in spec.topics:
        broad = sorted({topic for _, exercise in found for topic in exercise.topics[:2]})
        one_of(topic, topics if topic in topics else broad, "exercise on the topic", spec.place)
    return [(kind, e) for kind, e in found if not spec.topics or not set(spec.topics).isdisjoint(e.topics)]


def make_bank(
    spec: Spec,
    variants: int,
    settings: Settings,
    progress: Progress,
    warn: Callable[[str], None],
    documents: Sequence[Document] = (),
) -> list[ExamSlot]:
    """Each slot has from 1 to `variants` variants, none of which gives away one of another slot."""
    count = sum(spec.questions.values()) or spec.count or DEFAULT_COUNT
    if spec.count not in (None, count):
        cause = f"the count is {spec.count}, but the table [questions] adds up to {count}"
        raise InputError(cause, spec.place, "give only one of them")
    supplies = []
    for kind, exercise in catalogue(spec, documents or derivations_of(spec)):
        seed = f"{spec.seed}/{kind}/{'/'.join(exercise.topics[1:])}/{exercise.penalty}"
        rank = exercise.penalty + 1.5 * Random(seed + "/rank").random()
        supplies.append(_Supply(kind, exercise, seed, rank))

    chosen: list[tuple[_Supply, Question]] = []
    patience = _SECONDS_A_QUESTION * (variants + 1)

    def ask(wanted: Sequence[_Supply]) -> None:
        sizes = Counter([*(supply for supply, _ in chosen if supply in wanted), *wanted])
        waiting, left, done = list(sizes)[::-1], len(sizes), len(chosen)
        while left:
            while waiting and pool.has_room:
                supply = waiting.pop()
                job = (supplies.index(supply), sizes[supply], supply.spares)
                pool.submit(job, patience * sum(job[1:]))
            for (index, size, spares), made in pool.collect():
                supply, left = supplies[index], left - 1
                if isinstance(made, GaveUp):
                    warn(f"{supply.exercise.name} gives no '{supply.kind}' question: {made.reason}")
                else:
                    supply.asked, supply.made = size + spares, made
                    done += wanted.count(supply) * bool(made)
                progress(min(done, count), count, supply.exercise.name)

    with Pool(partial(_make, supplies, spec, variants, settings.cache), settings.jobs) as pool:
        while wanted := _further([supply for supply, _ in chosen], supplies, spec, count):
            ask(wanted)
            _take(wanted, chosen)
        # An early question may have shut out several later ones.
        for_leaks = any(supply.spares for supply in supplies)
        if len(chosen) < count and for_leaks:
            usable = [s for s in supplies if not spec.questions or spec.questions.get(s.kind)]
            usable = sorted(usable, key=lambda supply: supply.rank)[:_MOST_RECONSIDERED]
            unexplored = [supply for supply in usable if not supply.is_spent]
            for supply in unexplored:
                supply.spares = _SPARES
            ask(unexplored)
            chosen = _rechosen(usable, spec, count) or chosen
    if len(chosen) < count:
        raise _shortage(spec, count, Counter(supply.kind for supply, _ in chosen), for_leaks)
    return _slots(chosen, spec, variants)


def _take(wanted: Sequence[_Supply], chosen: list[tuple[_Supply, Question]]) -> None:
    """Adds the next question of each supply that can share the paper."""
    paper = reduce(or_, (exposure(question) for _, question in chosen), Exposure())
    had_spares = {supply for supply in wanted if supply.spares}
    for supply in wanted:
        taken = {question.gist for _, question in chosen}
        fresh = [question for question in supply.leading if question.gist not in taken]
        if question := next((q for q in fresh if not exposure(q).clashes(paper)), None):
            chosen.append((supply, question))
            paper |= exposure(question)
        elif fresh and supply not in had_spares:
            supply.spares = _SPARES
        else:
            supply.is_spent = True


def _rechosen(supplies: Sequence[_Supply], spec: Spec, count: int) -> list[tuple[_Supply, Question]]:
    offers: dict[Hashable, tuple[_Supply, Question]] = {}
    for supply in supplies:
        for question in supply.leading:
            offers.setdefault(question.gist, (supply, question))
    pairs = list(offers.values())
    quotas = spec.questions or dict.fromkeys(all_kinds(), count)
    found = compatible([(supply.kind, question) for supply, question in pairs], count, quotas)
    return [pairs[index] for index in sorted(found or ())]


def _further(chosen: Sequence[_Supply], supplies: Sequence[_Supply], spec: Spec, count: int) -> list[_Supply]:
    """Supplies for the empty places, spread over the kinds, the theorems and the files."""
    plan, order = list(chosen), list(all_kinds())
    while len(plan) < count:
        kinds, own = Counter(supply.kind for supply in plan), Counter(plan)
        theorems = Counter(supply.exercise.topics for supply in plan)
        files = Counter(supply.exercise.topics[1] for supply in plan)
        open_to_us = [
            supply
            for supply in supplies
            if not supply.is_spent
            and (not spec.questions or kinds[supply.kind] < spec.questions.get(supply.kind, 0))
        ]
        if not open_to_us:
            break
        costs = []
        for supply in open_to_us:
            topics = supply.exercise.topics
            staleness = supply.rank + 2 * (own[supply] + theorems[topics]) + min(files[topics[1]], 2) / 2
            costs.append((kinds[supply.kind], order.index(supply.kind), staleness))
        plan.append(open_to_us[costs.index(min(costs))])
    return plan[len(chosen) :]


def _make(
    supplies: Sequence[_Supply], spec: Spec, variants: int, cache: bool, job: tuple[int, int, int]
) -> list[Question]:
    """The start of a supply: enough for that many slots and spares, if it is long enough."""
    supply, slots, spares = supplies[job[0]], job[1], job[2]
    level = DIFFICULTIES.index(spec.difficulty)
    workshop = Workshop(Random(supply.seed), Certifier(cache), level, spec.parameters)
    made: dict[Hashable, Question] = {}
    gists: set[Hashable] = set()
    repeats = rehashes = 0
    for question in supply.exercise.questions(workshop):
        choices = question.response.choices if isinstance(question.response, Choices) else ()
        look = question.gist, frozenset(choice.text for choice in choices)
        repeats = repeats + 1 if look in made else 0
        if look not in made:
            rehashes = rehashes + 1 if question.gist in gists else 0
            made[look] = question
            gists.add(question.gist)
        has_enough = len(gists) >= slots + spares or rehashes >= _MOST_REHASHES
        if repeats == _MOST_REPEATS or (has_enough and len(made) >= slots * variants):
            break
    return list(made.values())


def _slots(chosen: Sequence[tuple[_Supply, Question]], spec: Spec, variants: int) -> list[ExamSlot]:
    """Deals out the other questions made, so that no two slots ask the same thing or give each other away."""
    piles = [[question] for _, question in chosen]
    exposures = [exposure(question) for _, question in chosen]
    owners = {question.gist: index for index, (_, question) in enumerate(chosen)}
    for supply in dict.fromkeys(supply for supply, _ in chosen):
        own = [index for index, (other, _) in enumerate(chosen) if other is supply]
        for question in supply.made:
            index = owners.setdefault(question.gist, min(own, key=lambda i: len(piles[i])))
            if index not in own or len(piles[index]) == variants or question == piles[index][0]:
                continue
            if not any(map(exposure(question).clashes, exposures[:index] + exposures[index + 1 :])):
                piles[index].append(question)
                exposures[index] |= exposure(question)
    kinds, slots = all_kinds(), []
    for (supply, _), pile in zip(chosen, piles, strict=True):
        kind = kinds[supply.kind]
        points = spec.points.get(kind.name, Fraction(kind.points))
        slots.append(ExamSlot(kind.name, kind.title, supply.exercise, points, tuple(pile)))
    return sorted(slots, key=lambda slot: (slot.kind == "prove", list(kinds).index(slot.kind)))


def _shortage(spec: Spec, count: int, found: Counter[str], for_leaks: bool) -> InputError:
    courses = " and ".join(course.title for course in installed_courses().values())
    source = ", ".join(map(str, spec.derivations)) or courses
    source += f" on the topics {', '.join(spec.topics)}" if spec.topics else ""
    hint = "ask for fewer, or add derivations"
    if spec.parameters:
        hint += ", or widen the parameters"
    if not found:
        hint = (
            "a question needs steps between numbers that 'pacsym check' proves, and parameters that suit them"
        )
    if for_leaks:
        hint = f"the others would give away one another's answers, so {hint}"
    if spec.questions:
        short = [
            f"{n} '{kind}' but only {found[kind]} exist"
            for kind, n in spec.questions.items()
            if found[kind] < n
        ]
        cause = f"too many questions from {source}: you ask for {'; '.join(short)}"
        return InputError(cause, spec.place, hint)
    kinds = ", ".join(f"{number} {kind}" for kind, number in found.items())
    exist = f"only {found.total()} can be made ({kinds})" if found else "none can be made"
    return InputError(f"you ask for {count} questions from {source}, but {exist}", spec.place, hint)
