"""Steps with sets, suprema and distributions need no hint, and none that is wrong gets through."""

import json
from pathlib import Path

import pytest

from pacsym.checker.decide import decide, look_for_fault
from pacsym.checker.documents import check_documents
from pacsym.checker.proving import Context, try_to_prove
from pacsym.errors import InputError
from pacsym.language.formulas import parse_claim
from pacsym.language.reader import parse_document

DATA = Path(__file__).parent.parent / "data"
TEXT = (DATA / "sets.jsonl").read_text() + (DATA / "set_steps.jsonl").read_text()
ROWS = {row["id"]: row for row in map(json.loads, TEXT.splitlines())}
# Open today, or proved only after a second of search. The benchmark runs these too.
HARD = {
    *("suprema-25", "draws-37", "counting-76", "draws-70", "counting-78"),
    *("no-free-lunch-averaging", "best-control-variate", "maximal-inequality-second-moment"),
}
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


LAWS = {"Z": "type", "P": "distribution(Z)", "Q": "distribution(Z)", "S": "sample(Z)", "u": "Z -> real"}


@pytest.mark.parametrize(
    "claim",
    [
        "TV(iid(P, 1), iid(Q, 1)) = TV(P, Q)",
        "iid(P, 0) = iid(Q, 0)",
        "mass(iid(P, 2), S) = mass(P, S(1))*mass(P, S(2))",
        "S(1) in support(P) implies S in support(iid(P, 1))",
        "mass(iid(rademacher, 2), map(1, i, int)) = 1/4",
    ],
)
def test_no_witness_turns_on_a_sample_past_its_draws(claim):
    assumed = ["finite(support(P))", "finite(support(Q))"]
    assert look_for_fault(parse_claim(claim, assumed, LAWS)) is None


def test_samples_that_differ_in_their_draws_are_a_witness():
    assert look_for_fault(parse_claim("Pr(G = S, G, iid(P, 1)) = 1", [], LAWS)).verdict == "refuted"


@pytest.mark.parametrize(
    "claim",
    [
        "exists x in H: f(x) > sup(f(h), h, H) - 1",
        "finite(H) implies sum(exp(f(x) - sup(f(h), h, H)), x, H) >= 1",
    ],
)
def test_no_witness_empties_the_set_of_a_supremum(claim):
    assert look_for_fault(parse_claim(claim, [], CLASS)) is None


@pytest.mark.parametrize(
    ("bound", "expected"),
    [("forall x in K: sup(f(h), h, K) <= f(x) + 1", "refuted"), ("sup(f(h), h, K) <= 1", "open")],
)
def test_an_assumption_on_a_supremum_over_each_subset_gives_nothing_away(bound, expected):
    text = f"""theorem t
  let T : type
  let H : set(T)
  let f : T -> real
  assume finite(H), forall K in subsets(H): {bound}
  show card(H) <= 1    by has_sup_def(T = T, H = empty(T), f = f)
"""
    (result,) = check_documents([parse_document(text, Path("t.deriv"))])
    assert result.verdict == expected


def test_an_updated_map_needs_a_value_on_a_type_with_one_member():
    claim = "update(map(1/0, h, T), a, 1) = map(1, h, T, real)"
    outcome = try_to_prove(parse_claim(claim, ["forall x, y : T, x = y"], {"T": "type", "a": "T"}), Context())
    assert outcome.verdict == "open"


def test_a_product_of_chances_is_not_negative():
    claim = parse_claim("prod(Pr(u(z) > i, z, P), i, 1, m) >= 0", [], LAWS | {"m": "int"})
    assert decide(claim).verdict == "proved"


@pytest.mark.parametrize("inner", ["E(u(z))", "Var(u(z))", "Pr(u(z) > 0)"])
def test_an_inner_mean_that_draws_nothing_is_refused(inner):
    with pytest.raises(InputError, match="takes z as fixed"):
        parse_claim(f"Pr(u(z) > {inner}, z, P) <= 1", [], LAWS)
