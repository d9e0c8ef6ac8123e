import copy
import json
import random
from pathlib import Path

import pytest

from pacsym.checker.certificates import dump_certificates
from pacsym.checker.documents import check_documents
from pacsym.checker.replay import replay, replay_content
from pacsym.errors import InputError
from pacsym.language.reader import parse_document
from pacsym.refuter.refute import refute
from pacsym.report.wording import step_text
from pacsym.terms.claim import Claim
from tests.benchmarks.judging import disagreement
from tests.checker.test_documents import CITING

TEXT = f"""{CITING}
define twice(x) = 2*x

theorem chain
  let x : real
  assume x >= 1
  calc twice(x) >= x + 1 >= 2
  show twice(x) >= 2
"""


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    path = tmp_path_factory.mktemp("replay") / "proofs.json"
    path.write_bytes(dump_certificates(check_documents([parse_document(TEXT, Path("notes.deriv"))])))
    return json.loads(path.read_text())


@pytest.fixture
def saved(original):
    return copy.deepcopy(original)


def findings(content):
    return {result.block.name: result.finding for result in replay_content(content)}


def change_number(result, old, new):
    rows = result["formulas"]["terms"]
    rows[rows.index(["num", old])] = ["num", new]


def test_saved_proofs_replay(saved):
    assert findings(saved) == {"odd_bound": "cited", "first": "proved", "second": "proved", "chain": "proved"}
    *_, second, chain = replay_content(saved)
    assert second.rests_on == ("odd_bound",)
    assert step_text(chain.steps[-1].step) == "2*x >= 2"


def test_a_changed_statement_is_rejected_with_all_that_uses_it(saved):
    change_number(saved["results"][1], "4", "-4")
    assert list(findings(saved).values()) == ["cited", "rejected", "rejected", "proved"]


def test_a_lemma_is_what_its_entry_says(saved):
    change_number(saved["results"][0], "3", "30")
    assert findings(saved)["first"] == "rejected"


def test_a_lemma_without_its_proof_is_not_used(saved):
    del saved["results"][1]["steps"][0]["proof"]
    assert list(findings(saved).values()) == ["cited", "open", "rejected", "proved"]


def test_a_lemma_cannot_be_itself_or_pose_as_the_librarys(saved):
    saved["results"][1]["steps"][0]["lemmas"]["library.exp_add"] = 0
    assert findings(saved)["first"] == "rejected"
    saved["results"][1]["steps"][0]["lemmas"] = {"odd_bound": 1}
    with pytest.raises(InputError, match="not the position of an earlier result"):
        replay_content(saved)


def test_a_step_cannot_count_on_itself(saved):
    step = saved["results"][3]["steps"][0]
    step["known"] = [step["formula"]]
    assert findings(saved)["chain"] == "rejected"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not JSON"),
        ("[" * 100_000, "nested too deeply"),
        ('{"results": []}', "not a file of certificates"),
        ('{"format": "pacsym-certificates", "version": 3}', "version 3"),
        ('{"format": "pacsym-certificates", "version": 1, "results": [3]}', r"results\[0\]"),
    ],
    ids=["empty", "deep", "other", "newer", "malformed"],
)
def test_a_file_in_another_format_is_bad_input(tmp_path, text, message):
    (tmp_path / "proofs.json").write_text(text)
    with pytest.raises(InputError, match=f"proofs.json.*{message}"):
        replay(tmp_path / "proofs.json")


def slots(value):
    for key in (
        list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    ):
        yield value, key
        yield from slots(value[key])


def damage(content, rng):
    """Change one value. Half the time it is outside the proofs, which would take nearly every hit."""
    result = rng.choice(content["results"])
    outside = [*slots(result["formulas"]), *((step, key) for step in result["steps"] for key in step)]
    holder, key = rng.choice(
        list(slots(result)) if rng.random() < 0.5 else outside + [(result, k) for k in result]
    )
    old = holder[key]
    junk = [None, True, -1, 10**30, 0.5, "", "\ud800", [], {}, [old], [[]]]
    words = [
        "<",
        "<=",
        "=",
        ">=",
        "-",
        "/",
        "or",
        "oo",
        "e",
        "sum",
        "defined",
        "call",
        "int",
        "event",
        "0",
        "-1",
        "show",
    ]
    alike = [old + 1, old - 1, 0] if type(old) is int else words if isinstance(old, str) else []
    if rng.random() < 0.1:
        del holder[key]
    else:
        holder[key] = rng.choice(alike if alike and rng.random() < 0.8 else junk)


def fuzz(original, seeds):
    """No damage ends in a traceback, or in the proof of something false. Returns what came of each."""
    seen = []
    for seed in seeds:
        content = copy.deepcopy(original)
        damage(content, random.Random(seed))
        try:
            results = replay_content(content)
        except InputError:
            seen.append("bad input")
            continue
        seen.append("rejected" if any(result.finding == "rejected" for result in results) else "accepted")
        for result in results:
            assumptions = tuple(assumption.formula for assumption in result.block.assumptions)
            for step in result.steps:
                assert step_text(step.step) or step.step.formula is None
                if step.finding == "proved" and not step.rests_on and seen[-1] == "accepted":
                    claim = Claim(assumptions, step.step.formula)
                    assert not disagreement(claim, refute(claim, thorough=False).points), seed
    return seen


def test_fuzzed_files(original):
    assert {"bad input", "rejected"} <= set(fuzz(original, range(120)))
