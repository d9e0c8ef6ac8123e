"""Checks notes before and after their corrections in git: python -m tests.benchmarks.history REPO

A correction counts if it changes a few lines of one Markdown page, and the steps there are read differently.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import suppress
from pathlib import Path

from pacsym.checker.documents import check_documents
from pacsym.checker.settings import Settings
from pacsym.errors import InputError
from pacsym.notes.reader import read_notes
from tests.benchmarks.notes import row_of
from tests.benchmarks.slips import around

MAX_LINES, MAX_CHARACTERS = 2, 12


def git(repository: Path, *arguments: str) -> str:
    done = subprocess.run(["git", "-C", repository, *arguments], capture_output=True, check=False)
    return done.stdout.decode(errors="replace")


def is_small(old: str, new: str) -> bool:
    """Whether the lines differ in one short stretch."""
    head = next((at for at, pair in enumerate(zip(old, new, strict=False)) if len(set(pair)) > 1), 0)
    tail = next(
        (at for at, pair in enumerate(zip(old[::-1], new[::-1], strict=False)) if len(set(pair)) > 1), 0
    )
    return max(len(old), len(new)) - head - tail <= MAX_CHARACTERS


def corrections(repository: Path):
    """Each as its name, the two texts, and the line."""
    log = git(repository, "log", "--no-merges", "--numstat", "--format=@%h", "--", "*.md")
    for commit, files in re.findall(r"@(\w+)\n\n([^@]*)", log):
        for added, removed, path in re.findall(r"(\d+)\t(\d+)\t(\S+)\n", files):
            if added == removed and 0 < int(added) <= MAX_LINES and files.count("\n") <= 3:
                texts = [git(repository, "show", f"{commit}{which}:{path}") for which in ("^", "")]
                rows = enumerate(zip(*[text.splitlines() for text in texts], strict=False), 1)
                lines = [
                    line for line, (old, new) in rows if old != new and "=" in new and is_small(old, new)
                ]
                yield from [(f"{commit}-{Path(path).name}", texts, line) for line in lines[:1]]


def step_on(line: int, path: Path):
    document = read_notes(path)
    steps = [step for block in document.blocks for step in block.steps if step.place.line == line]
    return (around(document, steps[-1].place), steps[-1]) if steps else None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    pairs, counts = [], Counter()
    with tempfile.TemporaryDirectory() as folder:
        for name, texts, line in corrections(parser.parse_args().repository):
            paths = [Path(folder, f"{which}-{name}") for which in ("before", "after")]
            for path, text in zip(paths, texts, strict=True):
                path.write_text(text, encoding="utf-8")
            with suppress(InputError):
                before, after = (step_on(line, path) for path in paths)
                pairs += [(name, before, after)] * bool(
                    before and after and before[1].formula != after[1].formula
                )
    documents = [document for _, *both in pairs for document, _ in both]
    results = check_documents(documents, Settings(suggest=False, keep_proofs=False))
    rows = {step.step.place: row_of(step) for result in results for step in result.steps}
    for name, (_, before), (_, after) in pairs:
        change = rows[before.place], rows[after.place]
        was, stays = (row in ("accused", "suspect") for row in change)
        counts[
            "both flagged" if was and stays else "only after" if stays else "found" if was else "neither"
        ] += 1
        print(f"{name}:{after.place.line}: {' -> '.join(change)}")
    print(f"{len(pairs)} corrections:", ", ".join(f"{count} {what}" for what, count in counts.most_common()))
    return int(not counts["found"])


if __name__ == "__main__":
    sys.exit(main())
