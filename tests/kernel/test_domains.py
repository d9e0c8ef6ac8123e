"""Claims that would be true if only they had a value."""

import pytest

from pacsym.checker.decide import decide
from pacsym.checker.proving import Context, try_to_prove
from pacsym.kernel.statements import hypotheses
from pacsym.language.formulas import parse_claim
from pacsym.language.reader import library_lemmas
from pacsym.terms.claim import Claim
from pacsym.terms.logic import eq
from pacsym.terms.term import app
from tests.kernel.building import VARIABLES, number


@pytest.mark.parametrize(
    ("template", "sound", "faulty"),
    [
        ("integral(exp(-x^2)*(x^2 + {0})/(x^2 + {0}), x, -oo, oo) > 1", "1", "0"),
        ("integrable(1/(x^2 + {0}), x, -oo, oo) or 0 < 1", "1", "0"),
        ("summable(1/2^i, i, {0}, oo) or 0 < 1", "1", "1/2"),
    ],
)
def test_the_prover_alone_sees_a_hole_in_the_domain(template, sound, faulty):
    context = Context(library_lemmas(), effort=0.1)
    assert try_to_prove(parse_claim(template.format(sound)), context).verdict == "proved"
    assert try_to_prove(parse_claim(template.format(faulty)), context).verdict == "open"


def test_an_integrand_needs_a_value_at_zero():
    assert decide(parse_claim("integral(exp(-abs(x))*x/x, x, -oo, oo) > 1")).verdict == "undefined"


def test_a_function_that_takes_a_mean_may_be_iterated_from_a_random_start():
    iterated = app("iterate", VARIABLES["y"], number("E(y*X)"), 2, VARIABLES["X"])
    (means,) = hypotheses(Claim((), eq(iterated, iterated)))
    assert means.op == "surely" and means.free == {VARIABLES["X"]}
