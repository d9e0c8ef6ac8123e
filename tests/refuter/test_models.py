"""Counterexamples with sets and distributions. model_faults.jsonl holds model-labelled claims."""

import json
from pathlib import Path

import pytest

from pacsym.checker.claims_file import claim_of
from pacsym.checker.stored_points import dump_world, load_world
from pacsym.numeric.crosscheck import disagreement
from pacsym.numeric.exact import Budget
from pacsym.refuter.judge import Judge, Status
from pacsym.refuter.refute import ThoroughSearch, refute
from pacsym.report.witness_plot import plot_through

HERE = Path(__file__).parent
FILES = [HERE.parent / "data" / "sets.jsonl", HERE / "model_faults.jsonl"]
LINES = [line for path in FILES for line in path.read_text(encoding="utf-8").splitlines()]
ROWS = {row["id"]: row for row in map(json.loads, LINES)}


def named(*truths):
    return pytest.mark.parametrize("name", [name for name, row in ROWS.items() if row["truth"] in truths])


def findings_of(claim):
    quick = refute(claim, thorough=False)
    return quick if quick.fault else refute(claim, thorough=True)


def as_json(world):
    return json.loads(json.dumps(dump_world(world)))


@named("false", "undefined")
def test_a_fault_is_found_and_can_be_stored(name):
    claim = claim_of(ROWS[name])
    findings, judge = findings_of(claim), Judge(claim)
    is_false = ROWS[name]["truth"] == "false"
    witness = findings.refutation if is_false else findings.undefined
    world = load_world(as_json(witness.world), judge)
    assert judge.status(world, Budget()) is (Status.FAILS if is_false else Status.UNDEFINED)
    assert judge.witness(world) == witness
    assert plot_through(witness, claim) is None


@named("true")
def test_a_true_claim_is_not_accused(name):
    claim = claim_of(ROWS[name])
    findings = refute(claim, thorough=False)
    assert findings.fault is None
    assert findings.satisfiable or name == "normal-centred-mgf"  # a quick look works out no integral
    assert disagreement(claim, findings.points) is None


def test_a_mean_and_a_supremum_do_not_commute_on_two_hypotheses_and_two_outcomes():
    claim = claim_of(ROWS["sup-of-mean"])
    witness = refute(claim, thorough=False).refutation
    assert (
        witness.values.items()
        >= {"T": "{1, 2}", "Z": "{1, 2}", "H": "{1, 2}", "D": "{1: 1/2, 2: 1/2}"}.items()
    )
    assert witness.values["loss"].count("loss(") == 4
    assert witness == refute(claim, thorough=False).refutation
    assert disagreement(claim, [witness.world])


def test_an_infinite_set_has_no_size():
    witness = refute(claim_of(ROWS["card-of-any-set"]), thorough=False).undefined
    assert witness.values == {"T": "the integers", "H": "all of T"}
    assert witness.undefined_part.op == "card"


@pytest.mark.parametrize(
    "goal",
    [
        "nonempty(H) and sup(f(h), h, H) >= inf(f(h), h, H)",
        "1/indicator(nonempty(H)) + sup(0, h, H) = 1",
        "forall x : T, x in H and sup(0, h, inter(H, singleton(x))) = 0",
    ],
)
def test_a_model_with_a_supremum_over_nothing_is_outside_the_claim(goal):
    claim = claim_of({"let": {"T": "type", "H": "set(T)", "f": "T -> real"}, "assume": [], "claim": goal})
    findings = refute(claim, thorough=False)
    assert findings.fault is None and findings.satisfiable


def test_assumptions_that_clash_are_not_met():
    fields = {"let": {"T": "type", "H": "set(T)"}, "assume": ["card(H) < 0"], "claim": "0 = 1"}
    search = ThoroughSearch(claim_of(fields))
    assert not search.finds_cheaply()
    assert not refute(claim_of(fields), thorough=False).satisfiable


@pytest.mark.parametrize(
    ("name", "forged"),
    [
        ("T", {"set": []}),
        ("H", {"set": [[7, 1]]}),
        ("H", {"all but": []}),
        ("D", {"law": [[[1, 1], [1, 2]], [[2, 1], [2, 3]]]}),
        ("D", {"law": [[[1, 1], [1, 2]], [[1, 1], [1, 2]]]}),
        ("loss", [1, 1]),
    ],
)
def test_a_stored_model_must_have_its_types(name, forged):
    claim = claim_of(ROWS["sup-of-mean"])
    saved = as_json(refute(claim, thorough=False).refutation.world)
    saved["values"][name] = forged
    with pytest.raises(ValueError):
        load_world(saved, Judge(claim))
