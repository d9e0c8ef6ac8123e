"""A course of a third party, found through the metadata that pip would install."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from pacsym.checker.sources import find_files
from pacsym.course import installed_courses

HERE = Path(__file__).parent


@pytest.fixture
def install(tmp_path, monkeypatch):
    def with_entry_point(reference="coupons:COURSE", source=""):
        site = tmp_path / "site"
        metadata = site / "coupons-1.0.dist-info"
        metadata.mkdir(parents=True)
        (metadata / "METADATA").write_text("Name: coupons\nVersion: 1.0\n")
        (metadata / "entry_points.txt").write_text(f"[pacsym.courses]\ncoupons = {reference}\n")
        (site / "other.py").write_text(f"from pacsym import Course\n{source}\n")
        monkeypatch.syspath_prepend(site)
        monkeypatch.syspath_prepend(HERE)
        installed_courses.cache_clear()

    yield with_entry_point
    sys.modules.pop("other", None)
    installed_courses.cache_clear()


def test_its_derivation_runs_its_check(install, pacsym):
    path = HERE / "coupons" / "collector.deriv"
    assert "no finite check named 'all_seen'" in pacsym("check", path).err
    install()
    results = json.loads(pacsym("check", path, "--json", "--jobs", 1).out)["results"]
    assert [result["verdict"] for result in results] == ["proved", "checked"]
    assert path in find_files([])


def test_its_bound_and_its_function(install, pacsym):
    install()
    assert {"coupons", "hoeffding"} <= {
        bound["name"] for bound in json.loads(pacsym("bound", "--json").out)["bounds"]
    }
    (row,) = json.loads(pacsym("bound", "coupons", "--set", "n=10", "--set", "delta=0.1", "--json").out)[
        "rows"
    ]
    assert (row["printed"], row["exact"]) == (47, 44)
    assert json.loads(pacsym("least", "k", "iterate(halve, k, 1) <= 0.1", "--json").out)["value"] == 4


def test_its_learner(install, pacsym):
    install()
    assert {"collector", "srm"} <= set(pacsym("simulate").out.split())
    (row,) = json.loads(pacsym("simulate", "collector", "--points", 2, "-m", 4, "--json").out)["rows"]
    assert (row["fraction"], row["bound"]) == ("1/8", pytest.approx(0.27067, rel=1e-4))


def test_its_story_and_its_kind_of_question(install, pacsym):
    install()
    Path("exam.toml").write_text('topics = ["coupons"]\n[questions]\nsample_size = 1\npairs = 1')
    story, pairs = json.loads(pacsym("exam", "exam.toml", "--format", "json", "--jobs", 1).out)["questions"]
    assert "kinds of coupon" in story["prompt"]
    assert pairs["facts"][0]["claim"].endswith(f" = {pairs['answer']}")


@pytest.mark.parametrize(
    ("reference", "source", "cause"),
    [
        ("absent:COURSE", "", "importing absent:COURSE gives ModuleNotFoundError"),
        ("other:COURSE", "COURSE = 3", "other:COURSE is no Course"),
        ("other:COURSE", "COURSE = Course('x', bounds='other:TYPO')", "other:TYPO gives AttributeError"),
        ("other:COURSE", "COURSE = Course('x', bounds=[1])", "its bounds must be a list of CatalogueEntry"),
        (
            "pacsym.courses.lectures:COURSE",
            "",
            "'finite-class' is already among the bounds of the course 'coupons'",
        ),
        (
            "other:COURSE",
            "from coupons import *\nCOURSE = Course('x', bounds=[sample_size('b', '', FILE, 'typo')])",
            "collector.deriv: no theorem typo has the formula",
        ),
    ],
)
def test_a_broken_course_is_bad_input(install, pacsym, reference, source, cause):
    install(reference, source)
    ran = pacsym("bound")
    assert ran.code == 2 and cause in ran.err


def test_a_derivation_cannot_have_a_module_imported(install, pacsym):
    install(source="raise SystemExit(99)")
    Path("own.deriv").write_text("checked c\n  run other\n")
    ran = pacsym("check", "own.deriv")
    assert ran.code == 2 and "no finite check named 'other'" in ran.err


def test_a_course_is_imported_only_as_far_as_it_is_needed():
    code = (
        "import sys, pacsym.cli, pacsym.course; assert 'pacsym.courses' not in sys.modules\n"
        "assert 'lectures' in pacsym.course.installed_courses() and 'numpy' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=HERE.parents[1]).returncode == 0


def test_the_engine_names_no_lecture_and_none_of_its_results():
    sources = [
        path.read_text(encoding="utf-8") for path in find_files(installed_courses()["lectures"].derivations)
    ]
    results = set(
        re.findall(r"^(?:theorem|erratum|cited|checked) (\w+_\w+)", "\n".join(sources), re.MULTILINE)
    )
    assert len(results) > 100
    for path in (HERE.parents[1] / "pacsym").rglob("*.py"):
        if not path.is_relative_to(HERE.parents[1] / "pacsym" / "courses"):
            text = path.read_text(encoding="utf-8")
            assert not re.search("haddad|giraud", text, re.IGNORECASE), path
            assert not results & set(re.findall(r'"(\w+)"', text)), path
