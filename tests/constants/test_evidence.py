"""Each `proved` is the kernel's: it needs a theorem of the very statement that the answer makes."""

import json
from dataclasses import replace
from fractions import Fraction

import pytest

from pacsym.checker import proving
from pacsym.constants.best import best
from pacsym.constants.derive import derive
from pacsym.constants.proving import certificates
from pacsym.constants.proving.certificates import by_cases, search
from pacsym.constants.solutions import CounterexampleFamily, Solution
from pacsym.constants.thresholds import greatest, least
from pacsym.kernel import Rejected, Theorem, verify
from pacsym.terms.term import num
from tests.constants.reference import question


@pytest.fixture
def kernel(monkeypatch):
    """Puts a function in the place of `verify`. Workers are forked, and so have it too."""

    def use(function):
        certificates.cached_search.cache_clear()
        for module in (proving, certificates):
            monkeypatch.setattr(module, "verify", function)

    yield use
    certificates.cached_search.cache_clear()


def reject(*_):
    raise Rejected("no")


def reject_joins(claim, proof, lemmas, known=()):
    if any(isinstance(piece, Theorem) for piece in (*lemmas.values(), *known)):
        reject()
    return verify(claim, proof, lemmas, known)


@pytest.mark.parametrize(
    "command",
    [
        ["least", "m", "2*m >= 7"],
        ["greatest", "m", "2*m <= 7"],
        ["best", "c", "x <= c", "--assume", "0 <= x <= 1", "--digits", "1"],
        ["derive", "m", "2*m >= a"],
        ["bound", "hoeffding", "--set", "eps=0.1", "--set", "delta=0.05"],
        ["bound", "hoeffding", "--set", "eps=0.1", "--set", "m=100"],
    ],
    ids=" ".join,
)
def test_no_command_says_proved_without_the_kernel(pacsym, kernel, command):
    kernel(reject)
    ran = pacsym(*command, "--json")
    assert (json.loads(ran.out)["verdict"], ran.code) == ("open", 3)
    assert '"proved"' not in ran.out


@pytest.mark.parametrize(
    ("ask", "claim", "assume"),
    [(least, "(2*m - 1)*(2*m - 5)^2*2^m >= 1", "m >= 1"), (derive, "m >= a*log(m) + b", "a > 0")],
)
def test_proved_pieces_are_not_enough_without_their_join(kernel, ask, claim, assume):
    asked = question("m", claim, [assume], sort="int" if ask is least else "real")
    assert ask(*asked).verdict == "proved"
    kernel(reject_joins)
    assert ask(*asked).verdict == "open"


def test_a_closed_form_needs_the_join_of_its_counterexamples(kernel):
    asked = question("c", "x/(1 + x) <= c", ["x >= 0"], sort="real")
    assert best(*asked, 1).closed_form
    kernel(reject_joins)
    assert not best(*asked, 1).closed_form


def test_cases_must_cover_the_range():
    query = question("m", "m^2 >= 0")
    first, second, tail = (search(query.on(*ends)) for ends in [(1, 1), (2, 2), (3, None)])
    assert by_cases(query.on(1, None), [first, second, tail]).claim == query.on(1, None)
    assert by_cases(query.on(1, None), [first, tail]) is None


@pytest.mark.parametrize(
    ("ask", "claim", "assume", "others"),
    [
        (least, "m >= 7", ["m = 2*floor(m/2)"], [{"value": 7}, {"value": 10}, {"neighbour": 4}]),
        (greatest, "x^2 + 20 >= m*x", ["x >= 0"], [{"value": 7}, {"value": 9}]),
        (derive, "2*m >= 7", [], [{"query": question("m", "2*m >= 8")}]),
    ],
)
def test_the_evidence_is_all_needed_and_fits_no_other_answer(ask, claim, assume, others):
    found = ask(*question("m", claim, assume))
    fewer = [
        {"evidence": tuple(e for e in found.evidence if e is not lost)} for lost in found.evidence if lost
    ]
    assert found.verdict == "proved"
    assert {replace(found, **change).verdict for change in others + fewer} == {"open"}


def test_a_bracket_is_proved_only_at_its_own_ends():
    found = best(*question("c", "x <= c", ["0 <= x <= 1"], sort="real"), 1)
    assert (found.verdict, found.bracket) == ("proved", (Fraction(9, 10), 1))
    assert {replace(found, **{end: Fraction(19, 20)}).verdict for end in ("good", "bad")} == {"open"}


def test_a_family_of_counterexamples_cannot_choose_the_unknown():
    query = question("m", "m >= 7")
    point, region = {query.unknown: num(0)}, query.between(8, None)
    theorem = search(query.false_at(point, *region))
    assert theorem
    assert not Solution(query, evidence=(CounterexampleFamily(point, (theorem,)),)).refutes_throughout(
        *region
    )
