"""Counterexamples with vectors and matrices. vector_faults.jsonl holds model-labelled claims."""

import json
import pickle
from pathlib import Path

import pytest

from pacsym.checker.claims_file import claim_of
from pacsym.checker.stored_points import dump_world, load_world
from pacsym.checker.verdicts import Outcome
from pacsym.numeric.crosscheck import disagreement
from pacsym.numeric.exact import Budget
from pacsym.refuter.judge import Judge, Status
from pacsym.refuter.refute import refute
from pacsym.report.matrices import with_matrices
from pacsym.report.wording import evidence, granted_by

HERE = Path(__file__).parent
FILES = [HERE.parent / "data" / "vectors.jsonl", HERE.parent / "data" / "vector_steps.jsonl"]
LINES = [x for path in (*FILES, HERE / "vector_faults.jsonl") for x in path.read_text("utf-8").splitlines()]
ROWS = {row["id"]: row for row in map(json.loads, LINES)}
TRUE = [name for name, row in ROWS.items() if row["truth"] == "true"]


def as_json(world):
    return json.loads(json.dumps(dump_world(world)))


def witness_of(name):
    return refute(claim_of(ROWS[name]), thorough=False).fault


@pytest.mark.parametrize("name", [name for name in ROWS if name not in TRUE])
def test_a_fault_is_found_and_can_be_stored(name, monkeypatch):
    is_false = ROWS[name]["truth"] == "false"
    if not is_false:  # to go on looking for a refutation only takes time
        monkeypatch.setattr("pacsym.refuter.refute._MODEL_WORK", (9_000, 12_000, 70_000))
    claim = claim_of(ROWS[name])
    findings, judge = refute(claim, thorough=True), Judge(claim)
    witness = findings.refutation if is_false else findings.undefined
    world = load_world(as_json(witness.world), judge)
    assert judge.status(world, Budget()) is (Status.FAILS if is_false else Status.UNDEFINED)
    assert judge.witness(world) == witness == pickle.loads(pickle.dumps(witness))


def test_no_true_claim_is_accused_and_nearly_all_have_points():
    with_points = 0
    for name in TRUE:
        claim = claim_of(ROWS[name])
        findings, judge = refute(claim, thorough=False), Judge(claim)
        points = [load_world(as_json(point), judge) for point in findings.points]
        assert (findings.fault, disagreement(claim, points)) == (None, None), name
        with_points += bool(points)
    assert with_points > 0.95 * len(TRUE)


def test_products_fail_to_commute_at_the_smallest_size_with_the_plainest_entries():
    witness = witness_of("products-commute")
    assert list(witness.values) == ["d", "A", "B"] and witness.values["d"] == "2"
    assert (
        sorted(x for name in "AB" for row in json.loads(witness.values[name]) for x in row)
        == [0] * 6 + [1] * 2
    )
    assert disagreement(claim_of(ROWS["products-commute"]), [witness.world])


@pytest.mark.parametrize(
    "name", ["products-commute", "large-products-commute", "large-determinant-of-multiple"]
)
def test_the_reader_reads_a_witness(name):
    row, values = ROWS[name], witness_of(name).values
    goal = row["claim"]
    for variable in values.keys() - {"d"}:
        goal = goal.replace(variable, f"({values[variable]})")
    assert refute(claim_of({"claim": goal}), thorough=False).refutation


def test_the_evidence_shows_the_matrix_that_is_to_blame():
    lines = evidence(Outcome("undefined", witness=witness_of("least-squares-tall-design")))
    assert lines == [
        "at: d = 1; n = 1; X = [[0]]; y = [0]",
        "transpose(X)*X is [[0]]",
        "inverse(transpose(X)*X) has no value: the matrix is singular",
    ]


def test_a_page_typesets_matrices_but_not_indices():
    page = with_matrices("w(1) = [1, -1/2], [[0, 1], [2, 3]] elsewhere, z[1] < A[1, 2]")
    assert (page.count("<mtable>"), page.count("<mtr>"), page.count("<mtd>")) == (2, 4, 6)
    assert page.endswith("elsewhere, z[1] &lt; A[1, 2]")


def test_a_written_gradient_is_said_to_be_granted():
    (note,) = granted_by([claim_of(ROWS["lipschitz-bounds-gradient"]).goal])
    assert "differentiable" in note


@pytest.mark.parametrize(
    "forged",
    [
        {"shape": [3, 3], "at": [], "shift": [0, 1]},
        {"shape": [2, 2], "at": [[2, 0, [1, 1]]], "shift": [0, 1]},
        {"shape": [2, 2], "at": [[0, 0, [1, 1]], [0, 0, [2, 1]]], "shift": [0, 1]},
        {"shape": [2, 2], "at": [], "shift": [1, 1]},
        [1, 1],
    ],
)
def test_a_stored_matrix_must_have_its_shape(forged):
    saved = as_json(witness_of("products-commute").world)
    saved["values"]["A"] = forged
    with pytest.raises(ValueError):
        load_world(saved, Judge(claim_of(ROWS["products-commute"])))
