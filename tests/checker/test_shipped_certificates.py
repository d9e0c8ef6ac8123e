import random
import zipfile
from dataclasses import replace

import pytest

from pacsym.checker import store
from pacsym.checker.documents import check_documents
from pacsym.checker.proving import try_to_prove
from pacsym.checker.settings import Settings
from pacsym.checker.sources import read_documents
from pacsym.files import shipped_derivations
from pacsym.language.reader import library_lemmas
from tests.benchmarks.mutation import proved_steps

REGENERATE = "run python -m tests.ship_certificates"
MAX_STALE = 30  # Each costs users a search, but each new archive adds four megabytes to the history.
SMALL = shipped_derivations() / "haddad" / "maxima.deriv"


@pytest.fixture
def searches(tmp_path, monkeypatch):
    """Counts them by the records that they leave in an empty cache."""
    monkeypatch.setenv(store.VARIABLE, str(tmp_path / "cache"))
    store._archive.cache_clear()
    yield lambda: len(list(store.folder().glob("*/*")))
    store._archive.cache_clear()


def outline(results):
    return [(r.name, r.status, [step.verdict for step in r.steps], r.unchecked_links) for r in results]


def test_few_steps_lack_one(shipped_check):
    _, searched = shipped_check
    assert len(searched) <= MAX_STALE, REGENERATE


def test_a_search_proves_a_sample_of_the_lectures_steps_again(shipped_results):
    steps = [pair for pair in proved_steps(shipped_results) if "library" not in str(pair[0].step.place)]
    for step, context in random.Random(0).sample(steps, 60):
        outcome = try_to_prove(step.claim, replace(context, lemmas=library_lemmas() | context.lemmas))
        assert outcome.verdict == "proved", step.step.place


def test_a_changed_step_is_not_answered_by_its_old_certificate(searches, tmp_path):
    path = tmp_path / "copy.deriv"
    path.write_text("theorem t\n  let x : real\n  show 1 + x <= exp(x)\n  show 1 + x < exp(x)\n")
    (result,) = check_documents(read_documents([path]), Settings(jobs=1))
    assert [step.verdict for step in result.steps] == ["proved", "refuted"]


@pytest.mark.parametrize("damage", ["missing", "cut", "shifted"])
def test_a_damaged_archive_costs_only_time(searches, tmp_path, monkeypatch, damage):
    documents, settings = read_documents([SMALL]), Settings(jobs=1)
    expected = outline(check_documents(documents, settings))
    assert searches() == 0
    sound, damaged = shipped_derivations() / store.ARCHIVE, tmp_path / store.ARCHIVE
    if damage == "cut":
        damaged.write_bytes(sound.read_bytes()[:100_000])
    elif damage == "shifted":
        with zipfile.ZipFile(sound) as old, zipfile.ZipFile(damaged, "w") as new:
            for name, other in zip(old.namelist(), old.namelist()[1:], strict=False):
                new.writestr(name, old.read(other))
    monkeypatch.setattr(store, "shipped_derivations", lambda: tmp_path)
    assert outline(check_documents(documents, settings)) == expected
    assert searches() > 0
