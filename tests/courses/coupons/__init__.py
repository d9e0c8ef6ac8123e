"""A small course on the coupon collector, with one of each thing that a course can add."""

from fractions import Fraction
from itertools import product
from math import comb, factorial
from pathlib import Path

from pacsym import Course
from pacsym.bounds.catalogue import sample_size
from pacsym.exams.exercise import drawn_kind
from pacsym.exams.kinds.sample_size import Story
from pacsym.exams.question import Integers, Question
from pacsym.exams.text import Phrase
from pacsym.models.checks import finite_check
from pacsym.models.masks import mask_of
from pacsym.simulation.scenarios import FailureBound, Learner, realisable
from pacsym.terms.logic import eq
from pacsym.terms.term import app

FILE = Path(__file__).with_name("collector.deriv")


@finite_check("n up to {most}", most=(4, 6))
def all_seen(most):
    """n draws show all n coupons in n! ways."""
    for n in range(1, most + 1):
        ways = sum(len(set(draws)) == n for draws in product(range(n), repeat=n))
        yield 1 if ways == factorial(n) else f"n = {n}: {ways} ways"


def collector(options):
    def learn(sample):
        return mask_of(point for point, _ in sample)

    n = options.points
    return realisable(f"Collecting {n} coupons", [1] * n, 2**n - 1, learn, Fraction(0), n=n)


def pairs(workshop):
    n = workshop.random.randint(4, 9)
    claim = eq(app("binomial", n, 2), comb(n, 2))
    prompt = Phrase(f"How many pairs do {n} coupons make?", f"Combien de paires font {n} coupons ?")
    return Question(
        (prompt,), Integers((("N", comb(n, 2)),)), (claim,), (workshop.certifier.true([], claim),), n
    )


STORY = Story(
    ("coupons", "collector"),
    "m",
    "n*exp(-m/n) <= delta",
    "n*log(n/delta)",
    {"n": (Fraction(10), Fraction(20)), "delta": (Fraction(1, 10),)},
    Phrase(
        "One of {n} kinds of coupon is missing after {m} draws with probability at most {left}.",
        "Après {m} tirages, l'un des {n} coupons manque avec probabilité au plus {left}.",
    ),
)

COURSE = Course(
    "the course on coupons",
    derivations=[FILE],
    functions={"halve": FILE},
    checks=[all_seen],
    learners=[Learner("collector", collector, FailureBound("coupon_size", "n*exp(-m/n)"), ("points",))],
    bounds=[sample_size("coupons", "draws to see all n coupons", FILE, "coupon_size")],
    stories=[STORY],
    kinds=[drawn_kind("pairs", Phrase("Pairs", "Paires"), 1, 55, pairs, ("coupons", "pairs"))],
)
