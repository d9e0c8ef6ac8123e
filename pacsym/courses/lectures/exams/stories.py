"""The lectures' bounds in words, for the questions on sample sizes."""

from pacsym.exams.kinds.sample_size import COUNTS, SMALL, Story
from pacsym.exams.material.numbers import fractions
from pacsym.exams.text import Phrase

_RISKS = fractions("0.001 0.01 0.02 0.05 0.1")

STORIES = (
    Story(
        ("haddad", "finite_class"),
        "m",
        "H*(1 - eps)^m <= delta",
        "log(H/delta)/eps",
        {"H": fractions("10 20 50 100 200 500 1000 5000"), "eps": SMALL, "delta": _RISKS},
        Phrase(
            "A class of {H} hypotheses contains the target. From {m} independent examples, a consistent "
            "learner returns a hypothesis of error above {eps} with probability at most {left}. We want "
            "this risk to be at most {delta}.",
            "Une classe de {H} hypothèses contient la cible. À partir de {m} exemples indépendants, un "
            "algorithme consistant renvoie une hypothèse d'erreur supérieure à {eps} avec probabilité au "
            "plus {left}. On veut que ce risque soit au plus {delta}.",
        ),
    ),
    Story(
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
    Story(
        ("haddad", "conjunctions"),
        "m",
        "2*n*exp(-m*eps/(2*n)) <= delta",
        "2*n/eps*log(2*n/delta)",
        {"n": COUNTS, "eps": SMALL, "delta": _RISKS},
        Phrase(
            "A conjunction over {n} Boolean variables is learnt from {m} independent examples. Its error is "
            "above {eps} with probability at most {left}. We want this risk to be at most {delta}.",
            "On apprend une conjonction sur {n} variables booléennes à partir de {m} exemples indépendants. "
            "Son erreur dépasse {eps} avec probabilité au plus {left}. On veut que ce risque soit au plus "
            "{delta}.",
        ),
        (1, 2),
    ),
    Story(
        ("haddad", "midlearn", "boosting"),
        "k",
        "(1 - 1/q)^k <= delta/2",
        "q*log(2/delta)",
        {"q": COUNTS, "delta": _RISKS},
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
    Story(
        ("giraud", "finite_dictionary"),
        "n",
        "sqrt(2*log(2*M/delta)/n) <= eps",
        "2*log(2*M/delta)/eps^2",
        {"M": fractions("5 10 20 50 100 500 1000"), "eps": SMALL[1:], "delta": _RISKS},
        Phrase(
            "The empirical risk on {n} independent examples is minimised over {M} classifiers. Except with "
            "probability {delta}, the excess risk is at most {left}. We want it to be at most {eps}.",
            "On minimise le risque empirique sur {n} exemples indépendants parmi {M} classifieurs. Sauf avec "
            "probabilité {delta}, l'excès de risque est au plus {left}. On veut qu'il soit au plus {eps}.",
        ),
        (1, 2),
    ),
)
