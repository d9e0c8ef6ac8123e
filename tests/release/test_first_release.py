"""What users wrote or saved with the first release, commit 5c1dcf6. Its files are never changed."""

import json
import re
from pathlib import Path

import pytest

from pacsym.checker.replay import replay
from pacsym.checker.sources import read_documents
from pacsym.kernel.rules import RULES
from pacsym.kernel.statements import statement
from pacsym.language.document import as_lemma
from pacsym.language.reader import library_lemmas, parse_document
from pacsym.terms.claim import LIBRARY_PREFIX
from pacsym.terms.substitution import alpha_normal
from tests.test_docs import run_page

FILES = Path(__file__).parent / "files"


def statements(documents):
    lemmas = {block.name: as_lemma(block) for document in documents for block in document.blocks}
    return {name: lemma and alpha_normal(statement(lemma)) for name, lemma in lemmas.items()}


def restated():
    """The lectures' results that the changelog lists."""
    page = (FILES.parents[2] / "docs" / "changelog.md").read_text(encoding="utf-8")
    return set(re.findall(r"`(\w+)`", re.search(r"^The restated results are (.*)", page, re.MULTILINE)[1]))


def verdicts(ran):
    return [step["verdict"] for result in json.loads(ran.out)["results"] for step in result["steps"]]


def test_each_of_its_results_keeps_its_name_and_unless_listed_its_statement():
    """Users' hints and certificates name them."""
    paths = sorted(FILES.glob("derivations/**/*.deriv"))
    texts = {path: path.read_text(encoding="utf-8").replace("\naxiom ", "\ntheorem ") for path in paths}
    released = statements(parse_document(text, path) for path, text in texts.items())
    current = statements(read_documents([]))
    assert len(released) > 500
    changed = {name for name, stated in released.items() if stated and current[name] is not stated}
    assert released.keys() <= current.keys()
    assert changed == restated()
    assert not any(LIBRARY_PREFIX + name in library_lemmas() for name in changed)


def test_its_derivations_are_proved_with_the_hints_that_they_spell_out(pacsym):
    """A sample. `pacsym check tests/release/files/derivations/haddad` and its like check the others."""
    names = ("haddad/hoeffding", "haddad/maxima")
    ran = pacsym("check", "--json", "--timeout=600", *[FILES / f"derivations/{name}.deriv" for name in names])
    assert ran.code == 0 and verdicts(ran).count("proved") >= 8


def test_its_certificates_are_migrated_and_replay():
    results = replay(FILES / "certificates.json")
    assert {result.finding for result in results} == {"proved"}
    steps = [step for result in results for step in result.steps]
    used = {inference.rule for step in steps for inference in step.proof.inferences()}
    assert used == {*RULES, "lemma"} - {
        "instantiate",
        "extensionality",
        "expand",
        "definition",
    }  # added later


def test_its_annotated_notes_get_the_same_verdicts(pacsym):
    assert verdicts(pacsym("check", "--json", FILES / "notes.tex")) == ["proved", "proved", "undefined"]
    assert set(verdicts(pacsym("check", "--json", FILES / "converted.tex"))) == {"proved"}


def test_its_exam_file_and_roster_make_papers(pacsym):
    ran = pacsym(
        "exam", FILES / "midterm.toml", "--students", FILES / "class.csv", "--variants=2", "-o", "out"
    )
    assert ran.code == 0 and "3 questions on each of 2 papers" in ran.out + ran.err


@pytest.mark.usefixtures("pacsym")
def test_the_python_examples_of_its_manual_run():
    run_page(FILES / "python.md")
