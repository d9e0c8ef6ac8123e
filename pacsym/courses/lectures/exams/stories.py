"""The lectures' bounds in words, for the questions on sample sizes."""

from pacsym.courses.lectures import PHRASES
from pacsym.exams.kinds.sample_size import COUNTS, SMALL, Story
from pacsym.exams.material.numbers import fractions
from pacsym.exams.text import Phrasebook

SAY = Phrasebook("stories", PHRASES)
_RISKS = fractions("0.001 0.01 0.02 0.05 0.1")

STORIES = (
    Story(
        ("haddad", "finite_class"),
        "m",
        "H*(1 - eps)^m <= delta",
        "log(H/delta)/eps",
        {"H": fractions("10 20 50 100 200 500 1000 5000"), "eps": SMALL, "delta": _RISKS},
        SAY.finite_class,
    ),
    Story(
        ("haddad", "hoeffding"),
        "m",
        "2*exp(-2*m*eps^2) <= delta",
        "log(2/delta)/(2*eps^2)",
        {"eps": fractions("0.01 0.02 0.03 0.04 0.05 0.1 0.15 0.2"), "delta": _RISKS},
        SAY.hoeffding,
    ),
    Story(
        ("haddad", "conjunctions"),
        "m",
        "2*n*exp(-m*eps/(2*n)) <= delta",
        "2*n/eps*log(2*n/delta)",
        {"n": COUNTS, "eps": SMALL, "delta": _RISKS},
        SAY.conjunctions,
        (1, 2),
    ),
    Story(
        ("haddad", "midlearn", "boosting"),
        "k",
        "(1 - 1/q)^k <= delta/2",
        "q*log(2/delta)",
        {"q": COUNTS, "delta": _RISKS},
        SAY.midlearn,
        (0, 1),
    ),
    Story(
        ("giraud", "finite_dictionary"),
        "n",
        "sqrt(2*log(2*M/delta)/n) <= eps",
        "2*log(2*M/delta)/eps^2",
        {"M": fractions("5 10 20 50 100 500 1000"), "eps": SMALL[1:], "delta": _RISKS},
        SAY.finite_dictionary,
        (1, 2),
    ),
)
