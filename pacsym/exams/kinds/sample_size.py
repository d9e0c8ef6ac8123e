"""Compute a sample size: the bound is proved from that integer on, and refuted just before it."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial

from pacsym.constants.thresholds import least
from pacsym.exams.exercise import Exercise, Workshop, by_theorem, drawn, fits_the_page, unsuitability
from pacsym.exams.material.certifier import Uncertified, relevant_assumptions
from pacsym.exams.material.numbers import Values, as_decimal, fractions, shown, value_at
from pacsym.exams.material.points import holds
from pacsym.exams.material.theorems import ORDERS, ExamTheorem, expanded, visible_parts
from pacsym.exams.question import Integers, Question
from pacsym.exams.text import Block, Display, Phrase, Text, listed, sentences
from pacsym.exams.writing.isolation import isolated
from pacsym.exams.writing.leaks import recognisable
from pacsym.exams.writing.setting import notation, sides
from pacsym.language.formulas import parse_claim, parse_expression
from pacsym.terms.claim import Claim
from pacsym.terms.logic import eq
from pacsym.terms.substitution import substitute
from pacsym.terms.term import Term, app, free_variables, num
from pacsym.terms.types import INT, REAL

MAX_ANSWER = 200_000
_TAKE = Phrase("Take {values}.", "On prend {values}.")
_ASK = Phrase(
    "What is the smallest positive integer {m} from which the following always holds?",
    "Quel est le plus petit entier {m} strictement positif à partir duquel on a toujours l'inégalité "
    "suivante ?",
)
_READS = Phrase(
    "With these values the condition is {condition}", "Avec ces valeurs, la condition s'écrit {condition}"
)
_THAT_IS = Phrase(", that is {condition}", ", soit {condition}")
_BOUND = Phrase(". This bound is {value}, so {answer}.", ". Cette borne vaut {value}, d'où {answer}.")
_SEARCH = Phrase(
    ". Trying values gives {answer}, and the condition then stays true.",
    ". En essayant des valeurs on trouve {answer}, et la condition reste ensuite vraie.",
)
_CHECK = Phrase("Check: {before}; {after}.", "Vérification : {before} ; {after}.")

_SMALL = fractions("0.01 0.02 0.05 0.1 0.2")
_RISKS = fractions("0.001 0.01 0.02 0.05 0.1")
_COUNTS = fractions("3 4 5 6 8 10 20 50")
_DRAWS = 8


@dataclass(frozen=True)
class _Story:
    """A bound of the two lectures, with what its symbols mean."""

    topics: tuple[str, ...]
    unknown: str
    condition: str
    solved: str  # the lecture's bound on the unknown
    values: dict[str, tuple[Fraction, ...]]
    words: Phrase
    levels: tuple[int, ...] = (0, 1, 2)


_STORIES = (
    _Story(
        ("haddad", "finite_class"),
        "m",
        "H*(1 - eps)^m <= delta",
        "log(H/delta)/eps",
        {"H": fractions("10 20 50 100 200 500 1000 5000"), "eps": _SMALL, "delta": _RISKS},
        Phrase(
            "A class of {H} hypotheses contains the target. From {m} independent examples, a consistent "
            "learner returns a hypothesis of error above {eps} with probability at most {left}. We want "
            "this risk to be at most {delta}.",
            "Une classe de {H} hypothèses contient la cible. À partir de {m} exemples indépendants, un "
            "algorithme consistant renvoie une hypothèse d'erreur supérieure à {eps} avec probabilité au "
            "plus {left}. On veut que ce risque soit au plus {delta}.",
        ),
    ),
    _Story(
        ("haddad", "hoeffding"),
        "m",
        "2*exp(-2*m*eps^2) <= delta",
        "log(2/delta)/(2*eps^2)",
        {"eps": fractions("0.01 0.02 0.03 0.04 0.05 0.1 0.15 0.2"), "delta": _RISKS},
        Phrase(
            "A classifier is tested on {m} independent examples. By Hoeffding’s inequality, its empirical "
            "error is more than {eps} away from its true error with probability at most {left}. We want "
            "this risk to be at most {delta}.",
            "Un classifieur est testé sur {m} exemples indépendants. Par l'inégalité de Hoeffding, son "
            "erreur empirique s'écarte de plus de {eps} de son erreur réelle avec probabilité au plus "
            "{left}. On veut que ce risque soit au plus {delta}.",
        ),
    ),
    _Story(
        ("haddad", "conjunctions"),
        "m",
        "2*n*exp(-m*eps/(2*n)) <= delta",
        "2*n/eps*log(2*n/delta)",
        {"n": _COUNTS, "eps": _SMALL, "delta": _RISKS},
        Phrase(
            "A conjunction over {n} Boolean variables is learnt from {m} independent examples. Its error is "
            "above {eps} with probability at most {left}. We want this risk to be at most {delta}.",
            "On apprend une conjonction sur {n} variables booléennes à partir de {m} exemples indépendants. "
            "Son erreur dépasse {eps} avec probabilité au plus {left}. On veut que ce risque soit au plus "
            "{delta}.",
        ),
        (1, 2),
    ),
    _Story(
        ("haddad", "midlearn", "boosting"),
        "k",
        "(1 - 1/q)^k <= delta/2",
        "q*log(2/delta)",
        {"q": _COUNTS, "delta": _RISKS},
        Phrase(
            "A weak learner succeeds with probability at least 1/{q}. It is run {k} times independently, so "
            "every run fails with probability at most {left}. We allow this event half of a total risk "
            "{delta}.",
            "Un apprenant faible réussit avec probabilité au moins 1/{q}. On l'exécute {k} fois "
            "indépendamment ; toutes les exécutions échouent donc avec probabilité au plus {left}. On "
            "accorde à cet événement la moitié d'un risque total {delta}.",
        ),
        (0, 1),
    ),
    _Story(
        ("giraud", "finite_dictionary"),
        "n",
        "sqrt(2*log(2*M/delta)/n) <= eps",
        "2*log(2*M/delta)/eps^2",
        {"M": fractions("5 10 20 50 100 500 1000"), "eps": _SMALL[1:], "delta": _RISKS},
        Phrase(
            "The empirical risk on {n} independent examples is minimised over {M} classifiers. Except with "
            "probability {delta}, the excess risk is at most {left}. We want it to be at most {eps}.",
            "On minimise le risque empirique sur {n} exemples indépendants parmi {M} classifieurs. Sauf avec "
            "probabilité {delta}, l'excès de risque est au plus {left}. On veut qu'il soit au plus {eps}.",
        ),
        (1, 2),
    ),
)

Target = tuple[Term, Term]  # the condition and its unknown


def built_in(level: int) -> list[Exercise]:
    return [
        Exercise(
            story.topics[1],
            story.topics,
            partial(drawn, partial(_from_story, story)),
            penalty=-2 if level in story.levels else 0,
            parameters=tuple(story.values),
        )
        for story in _STORIES
    ]


def exercises(theorems: Sequence[ExamTheorem], level: int) -> list[Exercise]:
    names = {
        theorem.topics: tuple(v.name for goal, m in targets for v in free_variables(goal) if v is not m)
        for theorem in theorems
        for targets in [[target for _, _, target in _targets(level, theorem)]]
    }
    found = by_theorem(theorems, partial(_targets, level), _from_theorem, passes=24)
    return [replace(exercise, parameters=names[exercise.topics]) for exercise in found]


def _targets(level: int, theorem: ExamTheorem) -> Iterator[tuple[int, Hashable, Target]]:
    """The inequalities with, on one side, an integer that the theorem assumes to be large enough."""
    for statement in theorem.statements:
        goal = statement.formula
        for assumption in theorem.assumptions:
            unknown, bound = assumption.args if assumption.op[0] == ">" else assumption.args[::-1]
            if assumption.op not in ORDERS or unknown.type.result is not INT or expanded(bound).size == 1:
                continue
            holders = [side for side in goal.args if unknown in side.free]
            if goal.op in ORDERS and len(holders) == 1 and holders[0] is not unknown and fits_the_page(goal):
                by_search = visible_parts(expanded(goal)).count(unknown) > 1 and level < 2
                yield unsuitability(theorem, [goal], level) + 2 * by_search, goal, (goal, unknown)


def _from_story(story: _Story, workshop: Workshop) -> Question:
    counts = [name for name, usual in story.values.items() if usual[0] > 1]
    goal = parse_claim(story.condition, sorts=dict.fromkeys([story.unknown, *counts], "int")).goal
    variables = {variable.name: variable for variable in free_variables(goal)}
    values = {variables[name]: workshop.pick(name, usual) for name, usual in story.values.items()}
    if not all(
        x >= 1 and x.denominator == 1 if v.type.result is INT else 0 < x < 1 for v, x in values.items()
    ):
        raise Uncertified
    context = story.words(left=goal.args[0], **variables)
    solved = parse_expression(story.solved, variables)
    return _question(context, goal, variables[story.unknown], [solved], values, workshop)


def _from_theorem(theorem: ExamTheorem, target: Target, workshop: Workshop) -> Question:
    goal, unknown = target
    others = [variable for variable in free_variables(goal) if variable is not unknown]
    limits = [a for a in relevant_assumptions(theorem, [goal])[0] if unknown not in a.free]
    solved = [
        side for a in theorem.assumptions if unknown in a.args for side in a.args if side is not unknown
    ]
    for _ in range(_DRAWS):
        values = {variable: _pick(variable, limits, workshop) for variable in others}
        if all(holds(limit, values) for limit in limits):
            with suppress(Uncertified):
                return _question(notation(theorem.definitions, goal), goal, unknown, solved, values, workshop)
    raise Uncertified


def _pick(variable: Term, limits: Sequence[Term], workshop: Workshop) -> Fraction:
    own = [limit for limit in limits if limit.free == {variable}]
    small_first = variable.type.result is REAL and variable.name not in ("p", "q")
    usual = (_SMALL, _COUNTS) if small_first else (_COUNTS, _SMALL)
    asked = workshop.parameters.get(variable.name)
    for options in [asked] if asked else [*usual, fractions("1/4 1/2 3/4 1 3/2 2 100 1000")]:
        whole = [x for x in options if variable.type.result is REAL or x.denominator == 1]
        if allowed := [x for x in whole if all(holds(limit, {variable: x}) for limit in own)]:
            return workshop.random.choice(allowed)
    raise Uncertified


def _question(
    context: Text, goal: Term, unknown: Term, solved: Sequence[Term], values: Values, workshop: Workshop
) -> Question:
    """`solved` are known bounds on the unknown. One that comes to the answer must not be printed."""
    numbers = {variable: as_decimal(value) for variable, value in values.items()}
    condition = substitute(expanded(goal), numbers)
    answer = least(Claim((app(">=", unknown, 1),), condition), unknown, prove=False).value
    if answer is None or not 2 <= answer <= MAX_ANSWER:
        raise Uncertified
    before, after = ({unknown: Fraction(n)} for n in (answer - 1, answer))
    # Digits that a calculator has must tell the two integers apart.
    check = _CHECK(
        before=sides(condition, before, most_digits=8), after=sides(condition, after, most_digits=8)
    )
    facts = (
        workshop.certifier.false([eq(unknown, answer - 1)], condition, before),
        workshop.certifier.true([app(">=", unknown, answer)], condition),
    )
    exact = [
        bound
        for bound in solved
        if bound.free <= set(values) and (at := value_at(bound, values)) and answer - 1 <= at[0] <= answer
    ]
    take = _TAKE(values=listed([eq(variable, number) for variable, number in numbers.items()]))
    return Question(
        (sentences(context, take if values else "", _ASK(m=unknown)), Display(goal)),
        Integers(((unknown, answer),)),
        (_working(condition, unknown, answer), check),
        facts,
        condition,
        secrets=(*((unknown, bound) for bound in exact), *recognisable(*exact)),
    )


def _working(condition: Term, unknown: Term, answer: int) -> Block:
    steps = isolated(condition, unknown)
    agree = all(
        holds(step, {unknown: Fraction(n)}) is (n == answer) for step in steps for n in (answer - 1, answer)
    )
    bound = value_at(steps[-1].args[1], {}) if steps and agree else None
    found = eq(unknown, num(answer))
    if bound is None:
        return _READS(condition=condition), _SEARCH(answer=found)
    value = shown(*bound, digits=len(str(answer)) + 2)
    rewritten = tuple(_THAT_IS(condition=step) for step in steps)
    return _READS(condition=condition), rewritten, _BOUND(value=value, answer=found)
