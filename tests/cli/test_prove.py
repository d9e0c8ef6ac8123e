import json
import time
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("arguments", "verdict", "witness", "code"),
    [
        (["1 + x <= exp(x)"], "proved", None, 0),
        (["-x^2 <= 0"], "proved", None, 0),
        (["-x <= 0", "--assume", "-x < -1"], "proved", None, 0),
        (["n <= n^2", "--int", "n"], "proved", None, 0),
        (["x^2 > 0"], "refuted", {"x": "0"}, 1),
        (["1 > 2"], "refuted", {}, 1),
        (["x/x = 1"], "undefined", {"x": "0"}, 1),
        (["m = d", "--int", "m, d", "--assume", "m < d < m + 1"], "vacuous", None, 1),
    ],
)
def test_verdicts_and_exit_codes(pacsym, arguments, verdict, witness, code):
    ran = pacsym("prove", *arguments, "--json")
    answer = json.loads(ran.out)
    assert (answer["verdict"], answer["witness"], ran.code) == (verdict, witness, code)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["2x > 0"], "write 2*x"),
        ([], "there is no claim"),
        (["x > 0", "--batch", "claims.jsonl"], "--batch takes no"),
        (["x > 0", "--timeout", "nan"], "positive"),
        (["--batch", "missing.jsonl"], "missing.jsonl: cannot read it"),
    ],
)
def test_bad_input(pacsym, arguments, message):
    ran = pacsym("prove", *arguments)
    assert (ran.code, ran.out) == (2, "") and message in ran.err


def test_a_stuck_claim_is_open(pacsym, monkeypatch):
    monkeypatch.setattr("pacsym.checker.decide.decide", lambda *_, **__: time.sleep(100))
    ran = pacsym("prove", "x <= x", "--timeout", "0.1", "--no-cache")
    assert (ran.code, ran.out) == (3, "open\n  stopped after 0.1 s\n")


def test_a_certificate_replays(pacsym):
    assert pacsym("prove", "log(x) < x", "--assume", "x > 0", "--certificate", "proof.json").code == 0
    ran = pacsym("replay", "proof.json")
    assert ran.code == 0 and "assume x > 0\n  proved: log(x) < x" in ran.out
    assert pacsym("prove", "1 > 2", "--certificate", "none.json").code == 1
    assert not Path("none.json").exists()


def batch(pacsym, text):
    Path("claims.jsonl").write_bytes(text.encode())
    ran = pacsym("prove", "--batch", "claims.jsonl")
    return ran.code, [json.loads(line) for line in ran.out.splitlines()]


def test_batch_as_people_save_it(pacsym):
    code, answers = batch(
        pacsym,
        '\ufeff{"id": "a", "let": {"n": "int"}, "assume": [], "claim": "n ≤ n^2", "note": "\u2028"}\r\n\r\n'
        '  {"id": 2, "claim": "x^2 > 0", "let": null}\r\n'
        '\ufeff{"assume": "x > 0", "claim": "x^2 > 0"}',
    )
    assert code == 0
    found = [(answer["id"], answer["verdict"], answer["witness"]) for answer in answers]
    assert found == [("a", "proved", None), (2, "refuted", {"x": "0"}), (None, "proved", None)]
    assert all(answer["seconds"] >= 0 and "suggestion" not in answer for answer in answers)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"claim": "x > 0"', "not JSON"),
        ("[1]", "not a JSON object"),
        ('{"id": "b"}', "must be a 'claim'"),
        ('{"claim": "2x > 0"}', "write 2*x"),
        ('{"claim": "x > 0", "assume": [1]}', "list of strings"),
        ('{"claim": "x > 0", "let": {"x": "complex"}}', "complex"),
        ('{"claim": "x > 0", "assume": ["x > 1"], "assume": []}', "given twice"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
    ],
)
def test_a_bad_line_names_its_place_and_spoils_no_other(pacsym, line, message):
    good = '{"claim": "0 < 1"}'
    code, answers = batch(pacsym, f"{good}\n{line}\n{good}\n")
    assert (code, [answer["verdict"] for answer in answers]) == (2, ["proved", "unread", "proved"])
    assert answers[1]["error"].startswith("claims.jsonl:2: ") and message in answers[1]["error"]


def test_a_hint_names_a_result_of_the_library(pacsym):
    claim = ("2*binomial(n, k) <= 2*binomial(n, floor(n/2))", "--int=n,k", "--assume=n >= 0")
    assert pacsym("prove", *claim, "--by", "binomial_le_middle").code == 0
    misspelt = pacsym("prove", *claim, "--by", "binomial_le_midle")
    assert misspelt.code == 2 and "did you mean 'binomial_le_middle'" in misspelt.err
