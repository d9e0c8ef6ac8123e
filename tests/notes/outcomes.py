"""Checks short texts, and gives the outcome of each relation in a word."""

import re
from pathlib import Path

from pacsym.checker.documents import check_documents
from pacsym.checker.settings import Settings
from pacsym.notes.options import Options
from pacsym.notes.reader import read_notes
from pacsym.report.tally import outcome_of

PREAMBLE = r"\newcommand{\E}{\mathbb{E}}\newcommand{\R}{\mathbb{R}}\newcommand{\Var}{\operatorname{Var}}"
QUICK = Settings(jobs=1, suggest=False, keep_proofs=False, effort=0.5)


def check(folder: Path, texts: list[str], suffix: str = ".tex", prose: bool = True) -> list[list]:
    """The results of each text, whose lines count from 1."""
    paths = [folder / f"{number}{suffix}" for number in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(PREAMBLE * (suffix == ".tex") + text, encoding="utf-8")
    results = check_documents([read_notes(path, Options(prose=prose)) for path in paths], QUICK)
    return [[result for result in results if result.block.place.file == str(path)] for path in paths]


def outcomes(results: list) -> str:
    words = []
    for result in results:
        words += [given.role for given in result.block.given]
        words += ["expected" if step.is_expected else outcome_of(step) for step in result.steps]
    return " ".join(words)


def mismatches(folder: Path, table: str, suffix: str = ".tex") -> list[str]:
    """Each case is `TEXT ==> OUTCOMES`. `unproved` allows any outcome that neither proves nor accuses."""
    cases = re.findall(r"(.+?) ==> ([a-z ]+)\n", table, flags=re.DOTALL)
    assert len(cases) == table.count("==>")
    found = map(outcomes, check(folder, [text for text, _ in cases], suffix))
    return [
        f"{text.strip()} ==> {got}"
        for (text, wanted), got in zip(cases, found, strict=True)
        if not re.fullmatch(wanted.replace("unproved", "(open|suspect|unread)"), got)
    ]
