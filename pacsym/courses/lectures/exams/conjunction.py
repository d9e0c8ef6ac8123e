"""A run of the learner of conjunctions on a table of examples."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import reduce
from operator import mul

from pacsym.courses.lectures import PHRASES
from pacsym.exams.exercise import Workshop, drawn_kind
from pacsym.exams.material.certifier import Uncertified
from pacsym.exams.question import Choice, Choices, Question
from pacsym.exams.text import Grid, Phrasebook, Text, listed, sentences
from pacsym.models import formulas
from pacsym.models.finite_class import Example
from pacsym.models.formulas import Conjunction, in_order, learn_conjunction, literals
from pacsym.terms.logic import all_of, eq
from pacsym.terms.term import Term, app, num, var
from pacsym.terms.types import EVENT

SAY = Phrasebook("conjunction", PHRASES)
# At each difficulty: the variables, and the positive and negative examples.
_SIZES = ((4, 2, 2), (5, 3, 3), (7, 4, 3))


def _question(workshop: Workshop) -> Question:
    random, (width, positives, negatives) = workshop.random, _SIZES[workshop.level]
    target = frozenset(random.choice((i, -i)) for i in random.sample(range(1, width + 1), 2))
    points = random.sample(range(2**width), 2**width)
    examples = [
        (point, label)
        for label, count in ((True, positives), (False, negatives))
        for point in [point for point in points if formulas.satisfies_term(point, target) == label][:count]
    ]
    random.shuffle(examples)
    learnt = learn_conjunction(width, examples)
    wrong = [term for term in dict.fromkeys(_slips(width, examples, learnt)) if term and term != learnt]
    if len(wrong) < workshop.wrong_choices or len(learnt) == width - 1 > 3:
        raise Uncertified

    def survives(literal: int) -> Term:
        """The product of its values on the positive examples is 1."""
        values = [num(point >> (abs(literal) - 1) & 1) for point, label in examples if label]
        return eq(reduce(mul, [x if literal > 0 else 1 - x for x in values]), 1)

    facts = [
        workshop.certifier.true([], survives(literal))
        if literal in learnt
        else workshop.certifier.false([], survives(literal), {})
        for literal in in_order(literals(width))
    ]
    choices = [Choice(_written(learnt), correct=True)]
    for term in random.sample(wrong, workshop.wrong_choices):
        choices.append(Choice(_written(term), _feedback(term, learnt, examples)))
    variables = [_literal(index) for index in range(1, width + 1)]
    rows = [
        (str(number), *(str(point >> index & 1) for index in range(width)), "+" if label else "−")
        for number, (point, label) in enumerate(examples, 1)
    ]
    run = [
        SAY.after(number=str(number), kept=_written(learn_conjunction(width, examples[:number])))
        for number, (_, label) in enumerate(examples, 1)
        if label
    ]
    setting = SAY.setting(variables=listed(variables), count=str(2 * width))
    return Question(
        (setting, Grid(((SAY.example, *variables, SAY.label), *rows)), SAY.ask),
        Choices(tuple(choices)),
        (sentences(SAY.rule, *run),),
        tuple(facts),
        frozenset(examples),
    )


def _slips(width: int, examples: Sequence[Example], learnt: Conjunction) -> Iterator[Conjunction]:
    """Skipping an example, letting a negative one delete, or forgetting the negated literals."""
    for index, (point, label) in enumerate(examples):
        others = [*examples[:index], *examples[index + 1 :]]
        yield learn_conjunction(width, others if label else [*others, (point, True)])
        if label:
            skipped = learn_conjunction(width, others)
            yield from (skipped - {literal} for literal in in_order(learnt)[:1])
    yield frozenset(literal for literal in learnt if literal > 0)
    yield frozenset(-literal for literal in learnt)


def _feedback(term: Conjunction, learnt: Conjunction, examples: Sequence[Example]) -> Text:
    for literal in in_order(term - learnt):
        for number, (point, label) in enumerate(examples, 1):
            if label and not formulas.satisfies_literal(point, literal):
                return SAY.deleted(number=str(number), literal=_literal(literal))
    return SAY.kept(literal=_literal(in_order(learnt - term)[0]))


def _literal(literal: int) -> Term:
    variable = var(f"x_{abs(literal)}", EVENT)
    return variable if literal > 0 else app("not", variable)


def _written(term: Conjunction) -> Term:
    return all_of(map(_literal, in_order(term)))


_TOPICS = ("haddad", "conjunctions")
KIND = drawn_kind("conjunction", SAY.title, 1, 90, _question, _TOPICS)
