"""Find the wrong step: a slip is made in a proved chain, and exactly one link becomes false."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from random import Random

from pacsym.exams.exercise import QuestionKind, Workshop, by_theorem, fits_the_page, unsuitability
from pacsym.exams.material.certifier import Proved, Uncertified, relevant_assumptions
from pacsym.exams.material.points import SamplePoints, sample
from pacsym.exams.material.theorems import ExamTheorem, Window, lines_of, printed_size, windows
from pacsym.exams.question import Choice, Choices, Question
from pacsym.exams.text import Chain, Display, Phrasebook, sentences
from pacsym.exams.writing.leaks import recognisable, sides_of
from pacsym.exams.writing.reasons import reason_for
from pacsym.exams.writing.setting import setting, sides
from pacsym.exams.writing.slips import Slip, is_natural, slips_in
from pacsym.terms.term import Term, app

SAY = Phrasebook("wrong_step")
# The share of the sample points at which the wrong step must fail, at each difficulty.
_PLAINLY_FALSE = (0.5, 0.2, 0.1)
_TRIES = 3

Links = tuple[Term, ...]


def _targets(level: int, theorem: ExamTheorem) -> Iterator[tuple[int, Hashable, Window]]:
    for links in theorem.chains:
        longest = min(len(links), 3 + level)
        for length in range(longest, 1, -1):
            for window, formulas in windows(links, length):
                if fits_the_page(*formulas) and any(formula.free for formula in formulas):
                    short = 3 if length == 2 else int(length < longest)
                    yield short + unsuitability(theorem, formulas, level), formulas, window


def _question(theorem: ExamTheorem, window: Window, workshop: Workshop) -> Question:
    links = tuple(step.formula for step in window)
    options = [sample(assumptions, *links) for assumptions in relevant_assumptions(theorem, links)]
    points = next((found for found in options if all(map(found.seems_true, links))), None)
    if points is None:
        raise Uncertified
    # Unless each step could have been the wrong one, its position would tell.
    candidates = []
    for position in range(len(links)):
        slips = _slips_breaking(links, position, points, _PLAINLY_FALSE[workshop.level], workshop.random)
        if (first := next(slips, None)) is None:
            raise Uncertified
        candidates.append(chain([first], slips))
    proved = workshop.certifier.together(theorem, window)
    position = workshop.random.randrange(len(links))
    for slip, changed in islice(candidates[position], _TRIES):
        with suppress(Uncertified):
            return _certified(theorem, proved, position, slip, changed, workshop)
    raise Uncertified


def _slips_breaking(
    links: Links, position: int, points: SamplePoints, share: float, random: Random
) -> Iterator[tuple[Slip, Links]]:
    """A slip is made on either side of the step, and is carried along or not."""
    lines = lines_of(links)
    options = [
        (slip, reach)
        for line, onward in ((position, range(position + 1)), (position + 1, range(position + 1, len(lines))))
        for slip in slips_in(lines[line], random)
        for reach in dict.fromkeys((onward, range(line, line + 1)))
    ]
    random.shuffle(options)
    for slip, reach in options:
        new = [slip.made_in(line) if index in reach else line for index, line in enumerate(lines)]
        # A line that lost most of itself would catch the eye.
        pairs = zip(new, lines, strict=True)
        if len(set(new)) < len(new) or not all(
            is_natural(now, before) and 3 * printed_size(now) >= 2 * printed_size(before)
            for now, before in pairs
        ):
            continue
        changed = tuple(app(link.op, new[index], new[index + 1]) for index, link in enumerate(links))
        wrong, others = changed[position], changed[:position] + changed[position + 1 :]
        needed = max(1, int(share * len(points.points)))
        if (
            len(list(islice(points.failures(wrong), needed))) == needed
            and all(map(points.seems_true, others))
            and points.counterexample(wrong)
        ):
            yield slip, changed


def _certified(
    theorem: ExamTheorem,
    proved: Sequence[Proved],
    position: int,
    slip: Slip,
    changed: Links,
    workshop: Workshop,
) -> Question:
    certifier, assumptions, mended = workshop.certifier, proved[0].assumptions, proved[position]
    point = sample(assumptions, *(step.formula for step in proved)).counterexample(changed[position])
    if point is None:
        raise Uncertified
    facts = [certifier.false(assumptions, changed[position], point), *mended.facts]
    for index, (link, step) in enumerate(zip(changed, proved, strict=True)):
        if index != position:
            facts += step.facts
            if link is not step.formula:
                facts.append(certifier.true(assumptions, link, [step]))
    correct = tuple(step.formula for step in proved)
    reason = reason_for(mended, certifier)
    verdict = SAY.is_false(number=str(position + 1), sides=sides(changed[position], point, *assumptions))
    choices = tuple(
        Choice(SAY.step(number=str(index + 1)), "" if index == position else SAY.is_true, index == position)
        for index in range(len(changed))
    )
    introduction = setting(theorem.definitions, assumptions, *changed, mended.formula)
    because = SAY.holds(reason=reason.text) if reason.complete else SAY.always
    altered = [line for line in lines_of(correct) if line not in lines_of(changed)]
    return Question(
        (sentences(introduction, SAY.ask), Chain(changed)),
        Choices(choices, fixed=True),
        (sentences(verdict, SAY.mend(slip=slip.description)), Display(mended.formula), because),
        (*facts, *reason.facts),
        changed,
        # A step that is seen elsewhere is ruled out, and a line that is seen without its slip points to it.
        secrets=(*sides_of(*changed, *correct), *recognisable(*altered)),
    )


KIND = QuestionKind("wrong_step", SAY.title, 2, 20, by_theorem(_targets, _question, passes=24))
