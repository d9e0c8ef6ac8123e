"""A second reading in one process, as `--watch` makes, is the one that a fresh process gives."""

import os
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

from pacsym.notes.reader import read_notes
from pacsym.notes.steps import display_terms, past_readings
from pacsym.notes.steps.past_readings import PastReadings

NOTES = r"""
Let $n$ be a positive integer, and let $x > 0$. Define $f(t) := t^2 + x$. Then
\[ f(n) \ge n^2 \ge n \]
% pacsym: assume y > 1
\[ x y \ge x \qquad \text{for } x > 2 \]
Suppose that $a_i \ge 0$ for all $i$. Then
\[ \sum_{i=1}^n a_i \ge a_1 \]
\[ u v = v u \]
\[ x / 2 n \le x \]
"""
# Each edit is made to the text that the one before has left.
EDITS = [
    (r"n^2 \ge n", r"n^2 \ge 1"),
    ("Let $n$", "\n\nLet $n$"),
    (r"\[ x / 2", r"\[   x / 2"),
    ("t^2 + x", "t^2 - x"),
    ("$x > 0$", "$x < 0$"),
    ("positive integer", "real number"),
    ("y > 1", "y > 3"),
    ("x > 2", "x > 4"),
    (r"\[ u v", "Let $u$ and $v$ be matrices.\n\\[ u v"),
]
# It forks before it reads, so that no reading has another before it.
FRESH = """
import multiprocessing, pathlib, pickle, sys
from pacsym.notes.reader import read_notes
with multiprocessing.get_context("fork").Pool(1, maxtasksperchild=1) as pool:
    pickle.dump(pool.map(read_notes, map(pathlib.Path, sys.argv[1:]), 1), sys.stdout.buffer)
"""


def written(folder, name, text):
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


@pytest.mark.skipif(sys.platform == "win32", reason="it forks")
def test_a_reading_after_an_edit_is_that_of_a_fresh_process(tmp_path):
    texts = [NOTES]
    for old, new in EDITS:
        assert old in texts[-1]
        texts.append(texts[-1].replace(old, new))
    paths = [written(tmp_path, f"{number}.tex", text) for number, text in enumerate(texts)]
    fresh = subprocess.run([sys.executable, "-c", FRESH, *paths], capture_output=True, check=True).stdout
    assert list(map(read_notes, paths)) == pickle.loads(fresh)


def test_displays_that_only_move_are_not_read_again(tmp_path, monkeypatch):
    readable = NOTES.replace("x / 2 n", "x / 2")
    read_notes(written(tmp_path, "notes.tex", readable))
    monkeypatch.delattr(display_terms, "ChainReader")
    assert read_notes(written(tmp_path, "notes.tex", "\n\n" + readable)).blocks


def test_the_oldest_readings_are_dropped(tmp_path, monkeypatch):
    kept = PastReadings()
    monkeypatch.setattr(display_terms, "PAST_READINGS", kept)
    monkeypatch.setattr(past_readings, "MAX_KEPT", 200)
    read_notes(written(tmp_path, "notes.tex", "".join(rf"\[ x + {n} \ge x \] and " for n in range(50))))
    assert 0 < len(kept) < 15


def test_hypotheses_come_in_one_order_whatever_the_hash_of_a_letter():
    """The cache knows a step by its hypotheses, in order."""
    path = Path(__file__).parent.parent / "data" / "notes" / "context" / "coin-tosses.tex"
    script = "import pathlib, pickle, sys; from pacsym.notes.reader import read_notes\n"
    script += "pickle.dump(read_notes(pathlib.Path(sys.argv[1])), sys.stdout.buffer)"
    command, seeds = [sys.executable, "-c", script, path], [{"PYTHONHASHSEED": seed} for seed in "12"]
    one, other = (pickle.loads(subprocess.check_output(command, env=os.environ | seed)) for seed in seeds)
    assert one == other
