import json
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from random import Random

import pytest

from pacsym.checker.claims_file import claim_of
from pacsym.checker.sources import read_documents
from pacsym.exams.exercise import Workshop
from pacsym.exams.formats.data import exam_json
from pacsym.exams.inputs.spec import Spec
from pacsym.exams.kinds import all_kinds, wrong_step
from pacsym.exams.material import certifier
from pacsym.exams.material.certifier import Certifier, Uncertified
from pacsym.exams.material.theorems import theorems_of
from pacsym.exams.question import Choices, Integers, Ordering
from pacsym.exams.text import Chain, Display, Grid
from pacsym.exams.writing.distractors import POOL, balanced_distractors, distance
from pacsym.exams.writing.isolation import isolated
from pacsym.exams.writing.slips import near_misses, slips_in
from pacsym.language.formulas import parse_claim, parse_expression
from pacsym.language.reader import parse_document
from pacsym.notation.text import to_text
from pacsym.terms.term import free_variables, var
from pacsym.terms.types import INT
from tests.exams.conftest import COURSE, bank
from tests.exams.judge import Reading, judge_fact, judge_key, terms_in
from tests.exams.leak_judge import leaks


def questions_of(slots):
    return [(slot.kind, question) for slot in slots for question in slot.variants]


def test_an_independent_judge_agrees_on_a_teachers_own_notes(slots):
    assert {slot.kind for slot in slots} == set(all_kinds())
    for kind, question in questions_of(slots):
        judge_key(kind, question)
        assert question.facts and question.solution
    for fact in {fact for _, question in questions_of(slots) for fact in question.facts}:
        judge_fact(fact)


def test_forty_different_questions_on_the_lectures_and_the_judge_agrees():
    topics = ("finite_class", "thresholds", "conjunctions", "vc_dimension", "boosting")
    slots = bank(Spec(seed=1, count=40, topics=topics))
    made = questions_of(slots)
    assert not leaks(slots)
    assert len({(question.prompt, question.response) for _, question in made}) == 40
    assert len({kind for kind, _ in made}) >= 6
    for kind, question in made:
        judge_key(kind, question)


def spoilt(response):
    match response:
        case Integers(((label, value), *others)):
            return Integers(((label, value + 1), *others))
        case Choices(choices):
            marks = [choice.correct for choice in choices]
            moved = zip(choices, marks[1:] + marks[:1], strict=True)
            return Choices(tuple(replace(choice, correct=mark) for choice, mark in moved))
        case Ordering(lines, shown):
            return Ordering(lines[::-1], shown)


def test_the_judge_rejects_a_wrong_key_and_a_wrong_fact(slots):
    for slot in slots:
        question = slot.variants[0]
        if slot.kind != "prove":
            with pytest.raises(AssertionError):
                judge_key(slot.kind, replace(question, response=spoilt(question.response)))
        for fact in [fact for fact in question.facts if fact.witness and slot.kind != "constant"][:1]:
            with pytest.raises(AssertionError):
                judge_fact(replace(fact, witness=None))


def test_facts_are_lines_of_a_claims_file_that_get_their_stated_verdicts(exam_in, pacsym, tmp_path):
    facts = [f for question in json.loads(exam_json(exam_in()))["questions"] for f in question["facts"]]
    for fact in facts:
        names = {variable.name for variable in claim_of(fact).variables}
        assert set(fact["let"]) == names == set(fact.get("witness", names))
    (tmp_path / "facts.jsonl").write_text("\n".join(map(json.dumps, facts[::3])))
    verdicts = [
        json.loads(line)["verdict"] for line in pacsym("prove", "--batch", "facts.jsonl").out.splitlines()
    ]
    assert verdicts == [{"true": "proved", "false": "refuted"}[fact["truth"]] for fact in facts[::3]]


def test_every_variable_is_introduced_before_a_formula_uses_it(slots):
    for kind, question in questions_of(slots):
        if kind not in ("vc_dimension", "boosting", "conjunction", "radon"):
            shown = [b.formula for b in question.prompt if isinstance(b, Display)]
            shown += [link for b in question.prompt if isinstance(b, Chain) for link in b.links]
            shown += [
                t for choice in getattr(question.response, "choices", ()) for t in terms_in(choice.text)
            ]
            prose = [
                t for b in question.prompt if not isinstance(b, Display | Chain | Grid) for t in terms_in(b)
            ]
            named = {t for t in prose if t.op == "var"} | {t.args[0] for t in prose if t.op == "="}
            assert set(free_variables(*shown)) <= named


def test_each_wrong_choice_has_feedback(slots):
    choices = [c for _, question in questions_of(slots) for c in getattr(question.response, "choices", ())]
    assert len(choices) > 40 and all(choice.correct or choice.feedback for choice in choices)


def test_the_wrong_step_takes_every_position_and_keeps_its_sign():
    theorems = [theorem for theorem in theorems_of(read_documents([COURSE])) if theorem.name == "cube"]
    exercise = min(wrong_step.KIND.from_theorems(theorems, 1), key=lambda exercise: exercise.penalty)
    positions = Counter()
    for seed in range(30):
        reading = Reading(next(exercise.questions(Workshop(Random(seed), Certifier(), 1, {}))))
        assert [link.op for link in reading.shown.links] == ["=", "<=", "<="]
        positions[reading.key()] += 1
    assert sorted(positions) == [0, 1, 2] and min(positions.values()) >= 5


def test_the_key_does_not_stand_out_among_the_choices():
    key, guesses = parse_expression("2*exp(-m*eps)", undeclared_are_real=True), Counter()
    pool = list(dict(near_misses(key, Random(0))))[:POOL]
    for random in map(Random, range(80)):
        terms = [key, *balanced_distractors(key, pool, 3, random)]
        sizes, spreads = [term.size for term in terms], [sum(distance(a, b) for b in terms) for a in terms]
        for name, scores in (("size", sizes), ("spread", spreads)):
            for pick in (min, max):
                guesses[name, pick] += (scores[0] == pick(scores)) / scores.count(pick(scores)) / 80
    assert max(guesses.values()) < 0.36


def test_a_key_that_must_stand_out_gives_no_question():
    key, *pool = (parse_expression(x, undeclared_are_real=True) for x in ("a*b*c", "a*b", "b*c", "a*c", "a"))
    with pytest.raises(Uncertified):
        balanced_distractors(key, pool, 3, Random(0))


def exercises_in(text, kind):
    theorems = theorems_of([parse_document(text, COURSE)])
    workshop = Workshop(Random(0), Certifier(), 1, {})
    return [
        q for exercise in all_kinds()[kind].from_theorems(theorems, 1) for q in exercise.questions(workshop)
    ]


def test_a_step_that_is_barely_false_is_never_a_key():
    text = "theorem t\n let x : real\n assume 0 <= x <= 1\n show (x - 0.123457)^2 >= {}"
    true, false = (theorems_of([parse_document(text.format(x), COURSE)])[0] for x in ("-1e-20", "1e-20"))
    assert Certifier().together(true, true.steps)
    with pytest.raises(Uncertified):
        Certifier().together(false, false.steps)


def test_a_step_that_rests_on_a_false_step_or_theorem_is_never_a_key():
    given = "let x : real\n assume 0 <= x <= 1"
    false, goal = "(x - 0.123457)^2 >= 1e-20", "2*(x - 0.123457)^2 >= 1e-20"
    for text in (
        f"theorem t\n {given}\n have h: {false}\n show {goal}",
        f"theorem h\n {given}\n show {false}\ntheorem t\n {given}\n show {goal} by h",
        f'cited h\n source "a"\n {given}\n show {false}\ntheorem t\n {given}\n show {goal} by h',
    ):
        theorem = theorems_of([parse_document(text, COURSE)])[-1]
        with pytest.raises(Uncertified):
            Certifier().together(theorem, theorem.steps[-1:])


def test_nothing_is_issued_when_proofs_stay_open(monkeypatch):
    assert exercises_in(COURSE.read_text(), "order")
    monkeypatch.setattr(certifier, "_decided", lambda *_: certifier.Outcome("open"))
    for kind in all_kinds():
        assert not exercises_in(COURSE.read_text(), kind)


def test_a_chain_with_two_valid_orders_is_not_set():
    text = "theorem t\n let x : real\n assume x >= 0\n calc x <= 2*x <= {} <= 4*x + 1"
    assert exercises_in(text.format("3*x"), "order")
    assert not exercises_in(text.format("x + x"), "order")


def test_a_witness_must_satisfy_the_assumptions_and_break_the_claim():
    claim, x = parse_claim("x^2 <= x", ["x >= 0"]), var("x")
    assert Certifier().false(claim.assumptions, claim.goal, {x: Fraction(2)}).witness == (("x", "2"),)
    for value in (-1, 1):
        with pytest.raises(Uncertified):
            Certifier().false(claim.assumptions, claim.goal, {x: Fraction(value)})


def test_slips_are_typical_and_leave_tidy_formulas():
    term = parse_expression("2*exp(-2*m*eps^2)", undeclared_are_real=True)
    made = {to_text(slip.made_in(term)) for slip in slips_in(term, Random(0))}
    assert {"exp(-2*m*eps^2)", "2*exp(-2*m*eps)", "2*exp(-m*eps^2)", "2*exp(-4*m*eps^2)"} <= made
    assert not [text for text in made if "1*" in text or "^1" in text or "--" in text]


@pytest.mark.parametrize(
    ("condition", "solved"),
    [
        ("2*exp(-2*m*0.05^2) <= 0.01", "m >= 200*log(200)"),
        ("50*(1 - 0.2)^m <= 0.05", "m >= log(1000)/log(1.25)"),
        ("0.1 >= sqrt(2*log(40)/m)", "m >= 200*log(40)"),
    ],
)
def test_a_worked_solution_isolates_the_sample_size(condition, solved):
    assert to_text(isolated(parse_claim(condition, types={"m": "int"}).goal, var("m", INT))[-1]) == solved
