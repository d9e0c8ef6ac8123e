"""`assume A from NAME` asks for a proof, and what has none is listed wherever it is behind."""

import json
from pathlib import Path

import pytest

from pacsym import check
from pacsym.checker.documents import check_documents
from pacsym.checker.settings import Settings
from pacsym.language.reader import parse_document

LEMMAS = """
cited small
  source "A book"
  let x : real
  assume x >= 3
  show erf(x)*erf(2*x) >= 0.99997

cited in_words
  source "A book"
  statement "Some things are five."
"""
RESTING = """
cited large
  source "A book"
  let x : real
  assume x >= 0 from in_words
  show erf(x)*erf(3*x) <= 1 - erfc(3*x)

theorem uses_it
  let y : real
  assume y >= 1
  show 2*erf(y)*erf(3*y) + 2*erfc(3*y) <= 2    by large

theorem apart
  show 1 < 2
"""


@pytest.mark.parametrize(
    ("assumptions", "unchecked"),
    [
        (["y = 5 from small"], [13]),
        (["y = 5 from in_words"], [13]),
        (["y >= 4", "erf(y)*erf(2*y) >= 0.9999 from small"], []),
        (["y >= 4, erf(y)*erf(2*y) >= 0.9999 from in_words, small"], [13]),
        (["erf(y)*erf(2*y) >= 0.9999 from small", "y >= 4"], [13]),
        (["y >= 4", "log(y - 5) <= y from small"], [14]),
        (["1 + y <= exp(y) from add_one_le_exp"], []),
    ],
)
def test_a_link_is_proved_from_its_results_and_the_assumptions_before_it(assumptions, unchecked):
    lines = "".join(f"  assume {assumption}\n" for assumption in assumptions)
    text = f"{LEMMAS}theorem t\n  let y : real\n{lines}  show y^2 >= 0\n"
    result = check_documents([parse_document(text, Path("a.deriv"))], Settings(jobs=1, cache=False))[-1]
    assert [link.place.line for link in result.unchecked_links] == unchecked
    assert (result.verdict, result.status) == ("proved", "passed")


def test_an_unchecked_link_is_shown_behind_all_that_rests_on_it(pacsym, tmp_path):
    lemmas, notes, page = tmp_path / "lemmas.deriv", tmp_path / "notes.tex", tmp_path / "page.html"
    lemmas.write_text(LEMMAS + RESTING)
    link = {"file": str(lemmas), "line": 15, "text": "x >= 0", "from": ["in_words"]}
    found = json.loads(pacsym("check", str(lemmas), "--json", "--html", str(page)).out)
    assert [result["unchecked_links"] for result in found["results"]] == [[], [], [link], [link], []]
    assert page.read_text().count("was not shown to follow from in_words") == 2
    assert check(lemmas).result("uses_it").unchecked_links == (link,)
    printed = pacsym("check", str(lemmas)).out
    assert "unchecked link, line 15: x >= 0 from in_words" in printed
    assert "rests on 1 unchecked link: lemmas.deriv:15" in printed
    assert "1 unchecked link, behind 2 results" in printed
    assert json.loads(pacsym("rests-on", "uses_it", str(lemmas), "--json").out)["unchecked_links"] == [link]

    notes.write_text(
        '% pacsym: use "lemmas.deriv"\nLet $z \\ge 2$.\n% pacsym: by uses_it\n'
        r"\[ 2\erf(z)\erf(3z) + 2\erfc(3z) \le 2 \]"
    )
    (result,) = json.loads(pacsym("check", str(notes), "--json", "--html", str(page)).out)["results"]
    assert (result["rests_on"], result["unchecked_links"]) == (["large", "in_words"], [link])
    assert "was not shown to follow from in_words" in page.read_text()
    printed = pacsym("check", str(notes)).out
    assert "large (cited) is behind" in printed
    assert "x >= 0 from in_words, is behind" in printed
