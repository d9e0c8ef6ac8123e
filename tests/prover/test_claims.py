"""The prover on the claims files, with no refuter in front of it."""

import json
from pathlib import Path

import pytest

from pacsym.kernel import verify
from pacsym.kernel.storage import dump_proof
from pacsym.language.formulas import parse_claim
from pacsym.language.reader import library_lemmas
from pacsym.prover.search import find_proof
from pacsym.terms.claim import Claim
from pacsym.terms.term import FALSE

DATA = Path(__file__).parent.parent / "data"
# Open today, or proved only after seconds of search. The benchmark runs these too.
HARD = {
    *("gaussian-mass-polya", "central-binomial-upper", "cosh-single-term", "basel-partial"),
    *("binomial-inverse-moment", "vc-crude-sample-size", "mwu-hit-rate"),
}


def rows(*truths):
    lines = [
        line for name in ("practice", "traps") for line in (DATA / f"{name}.jsonl").read_text().splitlines()
    ]
    chosen = [row for row in map(json.loads, lines) if row["truth"] in truths and row["id"] not in HARD]
    return [pytest.param(row, id=row["id"]) for row in chosen]


def claim_of(row):
    return parse_claim(row["claim"], row["assume"], row["let"])


def certificate(claim, effort=1.0, hints=()):
    proof = find_proof(claim, library_lemmas(), hints=hints, effort=effort).proof
    if proof is not None:
        verify(claim, proof, library_lemmas())
    return proof


@pytest.mark.parametrize("row", rows("true"))
def test_a_true_claim_is_proved(row):
    assert certificate(claim_of(row)) is not None


@pytest.mark.parametrize("row", rows("vacuous"))
def test_contradictory_assumptions_are_proved_so(row):
    assert certificate(Claim(claim_of(row).assumptions, FALSE)) is not None


@pytest.mark.parametrize("row", rows("false", "undefined"))
def test_no_certificate_is_found_for_a_wrong_claim(row):
    assert certificate(claim_of(row), effort=0.015) is None


def test_the_certificate_does_not_depend_on_what_was_proved_before():
    claim = parse_claim("H*(1 - eps)^m <= H*exp(-m*eps)", ["H >= 1", "0 < eps < 1", "m >= 0"], {"m": "int"})
    before = dump_proof(certificate(claim))
    assert certificate(parse_claim("exp(-2*m) <= 1 - m", ["0 <= m <= 1/2"])) is not None
    assert dump_proof(certificate(claim)) == before


def test_a_failed_search_names_the_part_that_it_could_not_prove():
    claim = parse_claim("x <= x + 1 <= x^2", ["x >= 1"])
    attempt = find_proof(claim, library_lemmas(), effort=0.02)
    assert attempt.proof is None
    assert attempt.stuck_on is claim.goal.args[1]


def test_a_textbook_bound_is_out_of_the_search():
    given = (["1 <= d <= m"], {"m": "int", "d": "int"})
    assert certificate(parse_claim("(e*m/d)^d >= sum(binomial(m, k), k, 0, d)", *given), 0.02)
    assert not certificate(parse_claim("sum(binomial(m, i), i, 0, d) <= 1 + (e*m/d)^d", *given), 0.05)
