"""No question prints what another on its paper asks for."""

from itertools import islice, permutations
from random import Random

from pacsym.checker.sources import read_documents
from pacsym.exams.exercise import Workshop
from pacsym.exams.kinds import all_kinds
from pacsym.exams.material.certifier import Certifier
from pacsym.exams.material.theorems import theorems_of
from pacsym.exams.question import Essay, Question
from pacsym.exams.text import Display
from pacsym.exams.writing.leaks import compatible, exposure
from pacsym.language.formulas import parse_claim
from tests.exams.conftest import COURSE
from tests.exams.leak_judge import gives_away, leaks


def question(printed, secret="z"):
    shown, hidden = (parse_claim(text if "=" in text else f"{text} = 0").goal for text in (printed, secret))
    return Question((Display(shown),), Essay(), (), (), printed, secrets=((hidden,),))


def test_no_variant_gives_away_a_variant_of_another_question(slots):
    assert not leaks(slots)
    assert leaks(2 * [slot for slot in slots if slot.kind == "order"])


def test_every_leak_that_the_judge_finds_between_questions_on_one_theorem_is_a_clash():
    theorems = [theorem for theorem in theorems_of(read_documents([COURSE])) if theorem.name == "coupons"]
    made = [
        (name, made)
        for name, kind in all_kinds().items()
        for exercise in sorted(kind.from_theorems(theorems, 1), key=penalty)[:1]
        for made in islice(exercise.questions(Workshop(Random(0), Certifier(), 1, {})), 2)
    ]
    given_away = set()
    for (kind, asked), (_, other) in permutations(made, 2):
        if gives_away(other, kind, asked):
            given_away.add(kind)
            assert exposure(asked).clashes(exposure(other)) and exposure(other).clashes(exposure(asked))
    assert given_away >= {"sample_size", "wrong_step", "hypothesis", "strongest_bound", "order"}


def penalty(exercise):
    return exercise.penalty


def test_a_hypothesis_is_known_again_in_another_order_and_other_letters():
    asked = exposure(question("x = 1", secret="m >= 2*n*log(2*n/delta)/eps"))
    assert asked.clashes(exposure(question("k/t*2*log(k*2/d) <= r")))
    assert not asked.clashes(exposure(question("m >= 2*n*log(2*n*delta)/eps")))
    short = exposure(question("y = 1", secret="x <= 1/2"))
    assert short.clashes(exposure(question("1/2 >= x"))) and not short.clashes(exposure(question("p <= 1/2")))


def test_a_paper_is_found_when_the_first_question_shuts_out_the_others():
    first = ("order", question("a <= 1 and b <= 2"))
    others = [("order", question("c <= 3", secret="a <= 1")), ("prove", question("d <= 4", secret="b <= 2"))]
    assert sorted(compatible([first, *others], 2, {"order": 1, "prove": 1})) == [1, 2]
    assert compatible([first, *others], 3, {"order": 2, "prove": 1}) is None
