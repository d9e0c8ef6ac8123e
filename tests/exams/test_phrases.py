"""The tables of phrases agree with one another, and with the code that reads them."""

import re
import tomllib
from pathlib import Path

import pytest

import pacsym

ROOT = Path(pacsym.__file__).parent


def fields_of_each_phrase(table):
    sections = tomllib.loads(table.read_text(encoding="utf-8"))
    return {
        (section, key): set(re.findall(r"\{(\w+)\}", words))
        for section, phrases in sections.items()
        for key, words in phrases.items()
    }


@pytest.mark.parametrize("package", ["exams", "courses/lectures"])
def test_each_language_has_just_the_phrases_that_the_code_asks_for(package):
    english, french = (fields_of_each_phrase(ROOT / package / "phrases" / f"{x}.toml") for x in ("en", "fr"))
    assert english == french
    asked = {
        (module or path.stem, key)
        for path in (ROOT / package).rglob("*.py")
        for module, key in re.findall(r"(?:(\w+)\.)?SAY\.(\w+)", path.read_text(encoding="utf-8"))
    }
    assert asked == set(english)
