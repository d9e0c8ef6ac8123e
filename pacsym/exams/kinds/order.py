"""Put the lines of a chain in order. Every other order has a link that is refuted."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from itertools import combinations, permutations

from pacsym.exams.exercise import QuestionKind, Workshop, by_theorem, fits_the_page, unsuitability
from pacsym.exams.material.certifier import Uncertified
from pacsym.exams.material.points import sample
from pacsym.exams.material.theorems import Assertion, ExamTheorem, Window, lines_of, summed_up, windows
from pacsym.exams.question import Ordering, Question
from pacsym.exams.text import SIGNS, Display, Phrasebook, Text, sentences
from pacsym.exams.writing.setting import setting
from pacsym.exams.writing.worked_proofs import worked_chain
from pacsym.terms.term import Term, app

SAY = Phrasebook("order")
_THAN = {"<": SAY.at_most, ">": SAY.at_least}


def _targets(level: int, theorem: ExamTheorem) -> Iterator[tuple[int, Hashable, Window]]:
    for chain in theorem.chains:
        links = _without_repeated_equalities(chain)
        length = min(len(links), 3 + level)
        for window, formulas in windows(links, length):
            # Three lines are ranked with no start given, which an equality would leave ambiguous.
            is_clear = length > 2 or (length == 2 and all(f.op != "=" for f in formulas))
            if is_clear and fits_the_page(*formulas):
                dull = (length == 2 and level > 0) + 2 * (not formulas[0].args[0].free)
                yield dull + unsuitability(theorem, formulas, level), formulas, window


def _without_repeated_equalities(chain: Window) -> Window:
    """Two equalities in a row could be swapped, so they become one."""
    links: list[Assertion] = []
    for link in chain:
        merge = links and links[-1].formula.op == link.formula.op == "="
        links.append(summed_up([links.pop(), link]) or link if merge else link)
    return tuple(links)


def _question(theorem: ExamTheorem, window: Window, workshop: Workshop) -> Question:
    proved = workshop.certifier.together(theorem, window)
    assumptions, links = proved[0].assumptions, [step.formula for step in proved]
    points = sample(assumptions, *links)
    start: Term | None = links[0].args[0]
    lines = [(link.op, link.args[1]) for link in links]
    if len(links) == 2:
        start, lines = None, [(links[0].op[0] + "=", term) for term in lines_of(links)]
    refuted = {}
    for order in list(permutations(lines))[1:]:
        before = [start, *(term for _, term in order)]
        steps = [app(sign, left, right) for left, (sign, right) in zip(before, order, strict=False) if left]
        wrong = next((step for step in steps if step in refuted or points.counterexample(step)), None)
        if wrong is None:
            raise Uncertified
        refuted[wrong] = workshop.certifier.false(assumptions, wrong, points.counterexample(wrong))

    introduction = setting(theorem.definitions, assumptions, *links)
    shown: tuple[Text, ...] = tuple((SIGNS[sign] + " ", term) if start else term for sign, term in lines)
    working = worked_chain(proved, workshop.certifier)
    return Question(
        (sentences(introduction, SAY.start), Display(start), SAY.ask)
        if start
        else (sentences(introduction, SAY.rank(than=_THAN[links[0].op[0]])),),
        Ordering(shown, tuple(range(len(shown)))),
        (*working.blocks, SAY.only),
        (*working.facts, *refuted.values()),
        ("order", *links),
        working.complete,
        tuple(combinations(lines_of(links), 2)),
    )


KIND = QuestionKind("order", SAY.title, 1, 60, by_theorem(_targets, _question, passes=1, may_be_terse=True))
