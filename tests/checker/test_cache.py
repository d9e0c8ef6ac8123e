import json

import pytest

from pacsym.checker import cache, tasks
from pacsym.checker.settings import Settings
from pacsym.language.formulas import parse_claim

TRUE, FALSE = parse_claim("1 + x <= exp(x)"), parse_claim("1 + x < exp(x)")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv(cache.VARIABLE, str(tmp_path / "cache"))
    return tmp_path / "cache"


def outcome_of(claim, **settings):
    return tasks.answer((), Settings(**settings), tasks.StepTask(claim))


@pytest.mark.parametrize(
    "claim",
    [
        TRUE,
        FALSE,
        parse_claim("x/x = 1"),
        parse_claim("x = 5", ["x > 1", "x < 0"]),
        parse_claim("Pr(A or B) = Pr(A) + Pr(B)", types={"A": "event", "B": "event"}),
        parse_claim("f(1) <= f(2)", types={"f": "int -> real"}),
    ],
)
def test_a_second_run_searches_for_nothing(folder, monkeypatch, claim):
    first = outcome_of(claim)
    monkeypatch.setattr(tasks, "decide", None)
    assert outcome_of(claim) == first


def test_evidence_for_another_claim_is_not_believed(folder):
    outcome_of(TRUE)
    (proof,) = folder.rglob("*.json")
    outcome_of(FALSE)
    (witness,) = set(folder.rglob("*.json")) - {proof}
    swapped = {proof: witness.read_text(), witness: proof.read_text()}
    for path, text in swapped.items():
        path.write_text(text)
    assert (outcome_of(TRUE).verdict, outcome_of(FALSE).verdict) == ("proved", "refuted")


def test_a_witness_must_have_the_sorts_of_the_variables(folder):
    claim = parse_claim("n^2 >= n", types={"n": "int"})
    outcome_of(claim)
    (path,) = folder.rglob("*.json")
    path.write_text(json.dumps({"verdict": "refuted", "world": {"values": {"n": [1, 2]}, "outcomes": []}}))
    assert outcome_of(claim).verdict == "proved"


@pytest.mark.parametrize("damage", [b"", b"\xff\xfe", b"[]", b'{"verdict": "proved"}', b"[" * 100_000])
def test_a_damaged_entry_is_replaced(folder, damage):
    outcome_of(TRUE)
    (path,) = folder.rglob("*.json")
    path.write_bytes(damage)
    assert outcome_of(TRUE).verdict == "proved"
    assert "proof" in json.loads(path.read_text())


def test_a_cache_that_cannot_be_written_does_no_harm(folder):
    folder.write_text("a file, where a folder should be")
    assert outcome_of(TRUE).verdict == "proved"


def test_the_cache_can_be_turned_off(folder):
    outcome_of(TRUE, cache=False)
    assert not folder.exists()


@pytest.mark.parametrize(
    ("assume", "verdict"),
    [(["a = integral(1/x^2, x, -1, 1)"], "open"), (["a > 1", "a < 0"], "vacuous")],
)
def test_the_proof_of_a_link_does_not_answer_for_a_step(folder, assume, verdict):
    claim = parse_claim(assume[0], assume)
    link = tasks.answer((), Settings(), tasks.StepTask(claim, is_link=True))
    assert outcome_of(claim).verdict == verdict
    assert (link.verdict == "open") == (verdict == "open")
