"""The VC dimension and the growth of a small class, given as a table."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations

from pacsym.courses.lectures import PHRASES
from pacsym.exams.exercise import Workshop, drawn_kind
from pacsym.exams.material.certifier import Uncertified
from pacsym.exams.question import Integers, KeyFact, Question
from pacsym.exams.text import Grid, Phrasebook, Text, joined, sentences
from pacsym.models.finite_class import FiniteClass
from pacsym.models.growth_search import sauer_bound
from pacsym.terms.logic import eq, le
from pacsym.terms.term import Term, app, num, var
from pacsym.terms.types import INT, REAL, function_type

SAY = Phrasebook("vc_dimension", PHRASES)
# At each difficulty: the points, the dimensions to draw from, and the most hypotheses.
_SIZES = ((3, (1, 2), 6), (4, (1, 2, 2, 3), 10), (5, (2, 2, 3), 12))


def _question(workshop: Workshop) -> Question:
    random, (width, dimensions, most) = workshop.random, _SIZES[workshop.level]
    dimension = random.choice(dimensions)
    wanted = random.randint(2**dimension + 1, min(most, sauer_bound(width, dimension)))
    chosen: list[int] = []
    for labels in random.sample(range(2**width), 2**width):
        larger = FiniteClass(width, (*chosen, labels))
        if len(chosen) < wanted and len(larger.shattered_sets()[-1]) <= dimension:
            chosen.append(labels)
    family = FiniteClass(width, tuple(chosen))
    shattered = family.shattered_sets()[-1]
    if len(shattered) != dimension or len(chosen) <= 2**dimension:
        raise Uncertified

    rows = [[labels >> point & 1 for point in range(width)] for labels in chosen]
    counts = {subset: len(family.restrict(subset)) for subset in combinations(range(width), dimension + 1)}
    growth = max(counts.values())
    facts = [
        _labellings(rows, subset, n, workshop) for subset, n in {shattered: 2**dimension, **counts}.items()
    ]
    facts.append(workshop.certifier.true([], le(app("max", 0, *counts.values()), 2 ** (dimension + 1) - 1)))

    tau, m = var("tau", function_type((REAL,), REAL)), var("m", INT)
    asked = app("call", tau, dimension + 1)
    names = [var(f"h_{number}") for number in range(1, len(rows) + 1)]
    realising = {
        tuple(row[p] for p in shattered): name for name, row in zip(names[::-1], rows[::-1], strict=True)
    }
    columns: list[tuple[Text, ...]] = [(_point(p), *(str(row[p]) for row in rows)) for p in range(width)]
    witnesses = joined([name for name in names if name in realising.values()])
    tally = joined([SAY.on(count=str(n), points=_set(subset)) for subset, n in counts.items()])
    full, sauer = str(2 ** (dimension + 1)), str(sauer_bound(dimension + 1, dimension))
    solution = sentences(
        SAY.shattered(points=_set(shattered), hypotheses=witnesses, count=str(2**dimension)),
        SAY.counts(size=str(dimension + 1), counts=tally),
        SAY.conclusion(full=full, dimension=str(dimension), growth=eq(asked, growth), sauer=sauer),
    )
    prompt = (
        SAY.setting(count=str(len(rows)), points=str(width)),
        Grid((("", *names), *columns)),
        SAY.ask(tau=app("call", tau, m), m=m, asked=asked),
    )
    blanks = Integers(((SAY.dimension, dimension), (asked, growth)))
    return Question(prompt, blanks, (solution,), tuple(facts), family)


def _point(index: int) -> Term:
    return var(f"x_{index + 1}")


def _set(points: Sequence[int]) -> Text:
    return ("{", joined([_point(point) for point in points]), "}")


def _labellings(
    rows: Sequence[Sequence[int]], subset: Sequence[int], count: int, workshop: Workshop
) -> KeyFact:
    """Each hypothesis reads as a binary number on the subset. This counts the numbers that occur."""
    v = var("v", INT)
    codes = [sum(row[point] << place for place, point in enumerate(subset)) for row in rows]
    occurs = 1 - app("min", 1, *(app("abs", v - code) for code in codes))
    return workshop.certifier.true([], eq(app("sum", v, occurs, 0, 2 ** len(subset) - 1), num(count)))


_TOPICS = ("haddad", "giraud", "vc_dimension", "sauer")
KIND = drawn_kind("vc_dimension", SAY.title, 2, 50, _question, _TOPICS)
