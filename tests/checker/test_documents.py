import time
from dataclasses import replace
from pathlib import Path

import pytest

from pacsym.checker.decide import decide as decide_for_real
from pacsym.checker.documents import check_documents, check_with_used
from pacsym.checker.listener import Listener
from pacsym.checker.settings import Settings
from pacsym.checker.workers import Workers
from pacsym.errors import InputError
from pacsym.language.reader import library_documents, library_lemmas, parse_document
from pacsym.report.json import check_json
from pacsym.terms.claim import LIBRARY_PREFIX

PLAIN = Settings(cache=False, suggest=False)

# Only a lemma can tell anything of erf(x) + 7*erf(2*x), so the proofs that need one cannot go round it.
CITING = """
cited odd_bound
  source "A book"
  let x : real
  assume x >= 3
  show erf(x)*erf(2*x) >= 0.99997

checked small_cases
  run vc_thresholds

theorem first
  let x : real
  assume x >= 4
  show 2*erf(x)*erf(2*x) >= 1.99994    by odd_bound

theorem second
  let y : real
  assume y >= 5 from small_cases
  show 2*erf(y)*erf(2*y) + y >= 6.99994    by first
"""


def check(text, settings=PLAIN, path=Path("notes.deriv")):
    return {result.name: result for result in check_documents([parse_document(text, path)], settings)}


def verdicts(result):
    return [step.verdict for step in result.steps]


def test_a_failed_step_is_never_used_and_stops_nothing():
    text = """
theorem t
  let x : real
  assume x >= 0
  have big: x >= 1
  calc 0 <= x <= x - 1 <= x + 1
  show 2*x >= 2    by big
  show 0 <= x + 1
"""
    result = check(text)["t"]
    assert verdicts(result) == ["refuted", "proved", "refuted", "proved", "refuted", "proved"]
    assert (result.verdict, result.status) == ("refuted", "failed")
    failed = {step.step.formula for step in result.steps if step.verdict != "proved"}
    assert all(failed.isdisjoint(step.known) for step in result.steps)


def test_a_failed_theorem_is_no_lemma(monkeypatch):
    def decide(claim, context, is_link):
        outcome, lemmas = decide_for_real(claim, context, is_link), context.lemmas
        return replace(outcome, reason=" ".join(key for key in lemmas if not key.startswith(LIBRARY_PREFIX)))

    monkeypatch.setattr("pacsym.checker.decide.decide", decide)
    text = """
theorem good
  show 0 <= 1
theorem bad
  have h: 1 <= 0
  show 0 <= 2
erratum printed
  repair good
  show 2 <= 0
theorem user
  show 0 <= 3    by bad
"""
    assert check(text)["user"].steps[0].outcome.reason == "good"


def test_what_a_theorem_rests_on_is_passed_along():
    results = check(CITING)
    assert [result.verdict for result in results.values()] == ["cited", "checked", "proved", "proved"]
    assert results["first"].rests_on == ("odd_bound",)
    assert set(results["second"].rests_on) == {"odd_bound", "small_cases"}


def test_a_theorem_does_not_pass_if_what_justifies_its_assumption_fails():
    results = check(CITING.replace("vc_thresholds", "halfspace_lower_as_printed"))
    assert (results["small_cases"].verdict, results["second"].status) == ("refuted", "failed")
    assert "small_cases" in results["second"].notes[0]


def test_a_false_citation_is_refuted_and_not_used():
    text = (
        'cited slip\n  source "A book"\n  let x : real\n  show x >= x + 1\ntheorem t\n  show 0 >= 1 by slip\n'
    )
    assert [result.verdict for result in check(text).values()] == ["refuted", "refuted"]


@pytest.mark.parametrize(
    ("printed", "repair", "status"),
    [
        ("x^2 > 0", "x^2 >= 0", "passed"),
        ("x/x = 1", "x^2 >= 0", "passed"),
        ("x^2 >= 0", "x^2 >= 0", "failed"),
        ("x^2 > 0", "x^2 > 1", "failed"),
    ],
)
def test_an_erratum_passes_if_it_fails_and_its_repair_passes(printed, repair, status):
    body = "  let x : real\n  show {}\n".format
    text = f"erratum e1\n  repair r\n{body(printed)}theorem r\n{body(repair)}"
    assert check(text)["e1"].status == status


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "theorem first\n  show 0 < 1\ntheorem t\n  show 0 < 2 by frist",
            "notes.deriv:4:.*did you mean 'first'",
        ),
        ("theorem t\n  show 0 < 2 by exp_ad", "did you mean 'exp_add'"),
        ("theorem t\n  show 0 < 2 by t", "does not come before"),
        ("theorem t\n  show 0 < 2 by exp_add(z = 1)", "no variable named 'z'"),
        ("theorem t\n  show 0 < 2 by exp_add(x = i -> i)", "where type real is wanted"),
        ("theorem t\n  assume 0 < 1 from nowhere\n  show 0 < 2", "no result named 'nowhere'"),
        ("erratum t\n  repair nowhere\n  show 2 < 0", "no repair named 'nowhere'"),
        ("erratum t\n  repair t\n  show 2 < 0", "repairs nothing"),
        ("erratum t\n  repair u\n  show 2 < 0\ntheorem u\n  show 0 < 1 by t", "is an erratum"),
        ("checked t\n  run sauerr", "notes.deriv:2:.*did you mean 'sauer'"),
    ],
)
def test_bad_names(text, message):
    with pytest.raises(InputError, match=message):
        check(text)


def test_a_used_file_is_checked_but_not_listed(tmp_path):
    (tmp_path / "base.deriv").write_text(CITING.split("theorem second")[0])
    text = 'use "base.deriv"\ntheorem second' + CITING.split("theorem second")[1]
    results = check(text, path=tmp_path / "top.deriv")
    assert list(results) == ["second"]
    assert set(results["second"].rests_on) == {"odd_bound", "small_cases"}


def test_no_library_theorem_uses_itself_or_a_later_one(shipped_results):
    order = list(library_lemmas())
    files = {str(document.path) for document in library_documents()}
    checked = [result for result in shipped_results if result.block.place.file in files]
    assert checked and all(result.kind == "theorem" for result in checked)
    for result in checked:
        used = [order.index(key) for step in result.steps for key in step.outcome.lemmas]
        assert max(used, default=-1) < order.index(LIBRARY_PREFIX + result.name)


def test_verdicts_do_not_depend_on_the_number_of_workers():
    links = "".join(f"    <= x^2 + {k if k % 3 else -k}\n" for k in range(1, 10))
    text = CITING + "".join(f"theorem t{n}\n  let x : real\n  calc {n}*0\n{links}" for n in range(2))
    one, four = (check_json(list(check(text, replace(PLAIN, jobs=jobs)).values())) for jobs in (1, 4))
    assert one == four
    assert one["summary"]["failed"] == 2


def test_one_stuck_step_is_open_and_the_rest_go_on(monkeypatch):
    def decide(claim, *others):
        while claim.goal.op == "<":
            pass
        return decide_for_real(claim, *others)

    monkeypatch.setattr("pacsym.checker.decide.decide", decide)
    result = check("theorem t\n  calc 0 <= 1 < 2 <= 3\n", replace(PLAIN, timeout=1))["t"]
    assert verdicts(result) == ["proved", "open", "proved"]
    assert result.steps[1].outcome.reason == "stopped after 1 s"


def test_a_witness_that_was_shown_stands_when_the_longer_search_is_stopped(monkeypatch):
    monkeypatch.setattr("pacsym.checker.decide.decide", lambda *_: time.sleep(60))
    document = parse_document("theorem t\n  let x : real\n  show x <= 1\n", Path("t.deriv"))
    settings, listener = replace(PLAIN, timeout=1), Listener(on_step=lambda _: None)
    with Workers(1) as workers:
        (result,), _ = check_with_used([document], settings, workers, listener)
    assert verdicts(result) == ["refuted"]


def test_an_unread_step_is_open_and_so_is_a_failure_that_needs_a_quantity():
    document = parse_document("theorem t\n  let q : real\n  show q <= 1\n  show 0 <= 1\n", Path("notes.tex"))
    (block,) = document.blocks
    first, second = block.steps
    steps = (replace(first, quantities=block.variables), replace(second, formula=None, unread="it holds O()"))
    (result,) = check_documents([replace(document, blocks=(replace(block, steps=steps),))], PLAIN)
    assert (verdicts(result), result.status) == (["open", "unread"], "open")
    assert result.steps[0].outcome.witness is None


def test_a_result_says_that_it_assumes_expectations_to_exist():
    results = check("theorem t\n  let X : random\n  show E(X) <= E(X) + 1\ntheorem u\n  show 0 <= 1\n")
    assert (results["t"].assumes_means, results["u"].assumes_means) == (True, False)
