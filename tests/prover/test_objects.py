"""Steps with sets, suprema and distributions need no hint, and none that is wrong gets through."""

import json
from pathlib import Path

import pytest

from pacsym.checker.decide import decide
from pacsym.checker.documents import check_documents
from pacsym.checker.proving import Context, try_to_prove
from pacsym.language.formulas import parse_claim
from pacsym.language.reader import parse_document

DATA = Path(__file__).parent.parent / "data"
TEXT = (DATA / "sets.jsonl").read_text() + (DATA / "set_steps.jsonl").read_text()
ROWS = {row["id"]: row for row in map(json.loads, TEXT.splitlines())}
# Open today, or proved only after a second of search. The benchmark runs these too.
HARD = {"suprema-25", "draws-37", "counting-76", "draws-70", "counting-78"}
CLASS = {"T": "type", "H": "set(T)", "f": "T -> real", "m": "int"}


def verdict(row, effort):
    outcome = try_to_prove(parse_claim(row["claim"], row["assume"], row["let"]), Context(effort=effort))
    assert not outcome.reason  # The search neither failed nor offered the kernel a wrong proof.
    return outcome.verdict


@pytest.mark.parametrize("name", [n for n, row in ROWS.items() if row["truth"] == "true" and n not in HARD])
def test_a_true_claim_is_proved(name):
    assert verdict(ROWS[name], effort=1) == "proved"


@pytest.mark.parametrize("name", [name for name, row in ROWS.items() if row["truth"] != "true"])
def test_no_certificate_is_found_for_a_wrong_claim(name):
    assert verdict(ROWS[name], effort=0.05) == "open"


@pytest.mark.parametrize(
    "claim",
    [
        "sup(x, x, empty(real)) = 5",
        "sup(x, x, real) + 1 <= sup(x, x, real)",
        "sup(f(h), h, minus(H, H)) = m",
    ],
)
def test_a_supremum_that_cannot_exist_proves_nothing(claim):
    outcome = decide(parse_claim(claim, [], CLASS))
    assert outcome.verdict == "open" and "a supremum" in outcome.reason


@pytest.mark.parametrize("claim", ["card(H) >= 0", "sum(f(h)^2, h, H) >= 0", "card(int) = card(int)"])
def test_a_count_of_a_set_that_may_be_infinite_is_undefined(claim):
    assert decide(parse_claim(claim, [], CLASS)).verdict == "undefined"


def test_an_argument_of_a_definition_of_a_set_needs_a_value():
    text = "define one(c) = singleton(1)\ntheorem t\n  let x : real\n  show finite(one(1/x))\n"
    (result,) = check_documents([parse_document(text, Path("t.deriv"))])
    assert result.verdict == "undefined"
