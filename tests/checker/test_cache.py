import time

import pytest

from pacsym import time_limits
from pacsym.checker import cache, store, tasks
from pacsym.checker.decide import decide
from pacsym.checker.settings import Settings
from pacsym.checker.verdicts import Outcome
from pacsym.language.formulas import parse_claim, parse_formula
from pacsym.terms.claim import UseLemma

TRUE, FALSE = parse_claim("1 + x <= exp(x)"), parse_claim("1 + x < exp(x)")
HARD = parse_claim("erf(u) <= sqrt(1 - exp(-4*u^2/pi))", ["u >= 0"])
FEEBLE = {"effort": 0.002}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv(store.VARIABLE, str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def searched(monkeypatch):
    """The claims that were not answered from the cache."""
    claims = []
    monkeypatch.setattr(
        "pacsym.checker.decide.decide", lambda claim, *more: claims.append(claim) or decide(claim, *more)
    )
    return claims


def outcome_of(claim, table=(), known=(), hints=(), **settings):
    task = tasks.StepTask(claim, known, hints, lemmas=tuple(range(len(table))))
    return tasks.answer(table, Settings(**settings), task)


def files(folder):
    return set(folder.glob("*/*/*"))


def forge(folder, record):
    (path,) = files(folder)
    path.write_text(store.text_of([record]))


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
def test_a_second_run_searches_for_nothing(searched, claim):
    assert outcome_of(claim) == outcome_of(claim)
    assert searched == [claim]


def test_an_open_step_is_remembered_with_all_that_is_said_of_it(searched):
    first = outcome_of(HARD, **FEEBLE)
    assert first.verdict == "open" and first.tightest and first.stuck_on and first.points_tried
    assert outcome_of(HARD, **FEEBLE) == first
    assert len(searched) == 1


@pytest.mark.parametrize("change", ["effort", "lemma", "step", "hint", "version"])
def test_an_open_step_is_searched_again_once_anything_has_changed(searched, monkeypatch, change):
    outcome_of(HARD, **FEEBLE)
    if change == "version":
        monkeypatch.setattr(cache, "_version", lambda: "the next")
    changes = {
        "effort": {"effort": 0.003},
        "lemma": {"table": [("mine", TRUE)]},
        "step": {"known": (parse_formula("2 > 1"),)},
        "hint": {"hints": (UseLemma("library.exp_pos"),)},
    }
    outcome_of(HARD, **FEEBLE | changes.get(change, {}))
    assert len(searched) == 2


def test_a_search_that_a_clock_cut_short_is_not_remembered(folder, monkeypatch):
    def cut_short(*_):
        with time_limits.limited_to(1):
            time.sleep(0.002)
        return Outcome("open")

    with monkeypatch.context() as patch:
        patch.setattr("pacsym.checker.decide.decide", cut_short)
        assert outcome_of(TRUE).verdict == "open"
    assert not files(folder) and outcome_of(TRUE).verdict == "proved"


def test_claims_whose_digests_collide_have_their_own_records():
    true, false = (
        parse_claim(f"erf(u) + {k} <= sqrt(1 - exp(-4*u^2/pi)) + 1", ["u >= 0"]) for k in (1, 2**61)
    )
    assert true.goal.digest == false.goal.digest
    assert [outcome_of(claim, **FEEBLE).verdict for claim in (true, false)] == ["open", "refuted"]


def test_a_proof_outlives_the_lemmas_that_it_does_not_use(searched):
    claim = parse_claim("log(x) < x", ["x > 0"])
    assert outcome_of(claim, [("mine", TRUE)]).verdict == outcome_of(claim).verdict == "proved"
    assert len(searched) == 1


def test_a_proof_ends_with_the_lemma_that_it_uses():
    used = outcome_of(HARD, [("mine", HARD)], hints=(UseLemma("mine"),), effort=0.05)
    assert used.lemmas.count("mine") == 1
    assert outcome_of(HARD, [("mine", TRUE)], hints=(UseLemma("mine"),), effort=0.05).verdict == "open"


def test_new_facts_may_show_that_a_proved_step_is_vacuous(searched):
    claim = parse_claim("u + 1 > 0", ["u >= 0", "erf(u) > sqrt(1 - exp(-4*u^2/pi))"])
    assert outcome_of(claim, effort=0.02).verdict == "proved"
    outcome_of(claim, [("mine", HARD)], effort=0.02)
    assert len(searched) == 2


def test_a_recalled_proof_is_cross_checked(searched, monkeypatch):
    outcome_of(TRUE)
    points = []
    monkeypatch.setattr(cache, "disagreement", lambda _, given: points.extend(given) or "mpmath objects")
    outcome_of(TRUE)
    assert points and len(searched) == 2


def test_evidence_for_another_claim_is_not_believed(folder):
    claims = {TRUE: {}, FALSE: {}, HARD: FEEBLE}
    verdicts = [outcome_of(claim, **settings).verdict for claim, settings in claims.items()]
    texts = {path: path.read_text() for path in files(folder)}
    for text in texts.values():
        for path in texts:
            path.write_text(text)
        assert [outcome_of(claim, **settings).verdict for claim, settings in claims.items()] == verdicts


@pytest.mark.parametrize(
    ("claim", "witness"),
    [
        (parse_claim("n^2 >= n", types={"n": "int"}), {"values": {"n": [1, 2]}, "outcomes": []}),
        (
            parse_claim("E(sum(i*X - E(i*X), i, 1, 1)) = 0", types={"X": "random"}),
            {"values": {"X": [0, 1]}, "outcomes": [[[1, 2], {"X": [1, 1]}], [[1, 2], {}]]},
        ),
    ],
)
def test_a_witness_must_be_a_point_of_the_claim(folder, claim, witness):
    outcome_of(claim)
    forge(folder, {"witness": witness})
    assert outcome_of(claim).verdict == "proved"


@pytest.mark.parametrize(
    "damage", [b"", b"\xff\xfe", b"[]", b"[" * 100_000, store.text_of([{"verdict": "proved"}, []]).encode()]
)
def test_a_damaged_entry_is_replaced(folder, searched, damage):
    outcome_of(TRUE)
    (path,) = files(folder)
    path.write_bytes(damage)
    assert outcome_of(TRUE).verdict == outcome_of(TRUE).verdict == "proved"
    assert len(searched) == 2


def test_a_changed_digit_is_noticed(folder):
    first = outcome_of(HARD, **FEEBLE)
    (path,) = files(folder)
    path.write_text(path.read_text().replace('"points_tried":', '"points_tried":9'))
    assert outcome_of(HARD, **FEEBLE) == first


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
def test_the_proof_of_a_link_does_not_answer_for_a_step(assume, verdict):
    claim = parse_claim(assume[0], assume)
    link = tasks.answer((), Settings(), tasks.StepTask(claim, is_link=True))
    assert outcome_of(claim).verdict == verdict
    assert (link.verdict == "open") == (verdict == "open")
