"""Counts the planted slips that are flagged: python -m tests.benchmarks.slips ROOT PATH...

Each is in a proved step of some notes. It is taken to make its step false unless the step is still proved.
"""

import argparse
import random
import re
import shutil
import sys
import tempfile
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from pacsym.checker.documents import check_documents
from pacsym.checker.settings import Settings
from pacsym.errors import InputError
from pacsym.notes.options import Options
from pacsym.notes.reader import read_notes
from tests.benchmarks.notes import row_of

SIGN = re.compile(r"=|<|>|\\(le|ge)q?(?![a-z])")
END = re.compile(SIGN.pattern + r"|\\\\|\$|\\\]|%|\\(end|label|tag|q?quad|text|approx|nonumber)(?![a-z])")
SCRIPT = re.compile(r"[_^](\{([^{}]|\{[^{}]*\})*\}|\\[a-zA-Z]+(\{\w\})?|.)")
# Each with what it changes, what it puts there, and whether it looks inside scripts.
SLIPS = {
    "sign": (r"[-+]", lambda old: "+" if old == "-" else "-", False),
    "factor": (r"(?<![\d.])\d(?![\d.])", lambda old: str(int(old) % 8 + 1), False),
    "exponent": (
        r"(?<=\^)[2-8]|(?<=\^\{)-?[1-8](?=\})",
        lambda old: str(int(old) + (-1 if old[0] == "-" else 1)),
        True,
    ),
    "transpose": (r"\^(\\top|\\mathrm\{T\}|\{\\top\}|\{\\mathrm\{T\}\})", lambda _: "", True),
    "limit": (r"(?<=\\sum_\{\w=)[01]|(?<=\\prod_\{\w=)[01]", lambda old: str(int(old) + 1), True),
}


def slips_in(text: str, line: int, column: int) -> dict[str, list[str]]:
    """The text with one slip on the right of the relation sign at that place, in each way, by kind."""
    start = sum(len(row) for row in text.splitlines(keepends=True)[: line - 1]) + column - 1
    if not (sign := SIGN.match(text, start)):
        return {}
    masked = SCRIPT.sub(lambda script: " " * len(script[0]), text[sign.end() : sign.end() + 2_000])
    side = slice(0, end.start() if (end := END.search(masked)) else 0)
    found = {}
    for kind, (pattern, change, in_scripts) in SLIPS.items():
        places = list(re.finditer(pattern, (text[sign.end() :] if in_scripts else masked)[side]))
        found[kind] = [
            text[: sign.end() + at.start()] + change(at[0]) + text[sign.end() + at.end() :] for at in places
        ]
    return {kind: texts for kind, texts in found.items() if texts}


def around(document, place):
    """The document with only the step at that place, and the relations that it may draw on."""
    steps = {step.setting.number: step for block in document.blocks for step in block.steps}
    needed = [number for number, step in steps.items() if step.place == place][:1]
    for number in needed:
        earlier = steps[number].setting.earlier if number in steps else ()
        needed += {other for each in earlier for other in each.numbers}.difference(needed)
    blocks = [
        replace(block, steps=tuple(step for step in block.steps if step.setting.number in needed))
        for block in document.blocks
    ]
    return replace(
        document, blocks=tuple(b for b in blocks if b.steps or any(g.number in needed for g in b.given))
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, fromfile_prefix_chars="@")
    parser.add_argument("root", type=Path, help="the folder of the course; the slips go into a copy of it")
    parser.add_argument("paths", nargs="+", type=Path, help="its chapters; @FILE lists them, one a line")
    parser.add_argument("--main", type=Path, help="the book that they are chapters of")
    parser.add_argument("--sample", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    settings, rng, counts = (
        Settings(suggest=False, keep_proofs=False),
        random.Random(arguments.seed),
        defaultdict(Counter),
    )
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(
            shutil.copytree(arguments.root, Path(folder, "notes"), ignore=shutil.ignore_patterns(".git"))
        )
        options = Options(main=arguments.main and copy / arguments.main.relative_to(arguments.root))
        documents = []
        for path in arguments.paths:
            with suppress(InputError):
                documents.append(read_notes(copy / path.relative_to(arguments.root), options))
        own = {str(document.path) for document in documents}
        steps = [step for result in check_documents(documents, settings) for step in result.steps]
        places = [s.step.place for s in steps if row_of(s) == "proved" and s.step.place.file in own]
        rng.shuffle(places)
        planted = []
        for place in places:
            file = Path(place.file)
            text = file.read_text(encoding="utf-8")
            if len(planted) < arguments.sample and (slips := slips_in(text, place.line, place.column)):
                kind = min(slips, key=lambda kind: sum(other == kind for other, _, _ in planted))
                file.write_text(rng.choice(slips[kind]), encoding="utf-8")
                document = around(read_notes(file, options), place)
                planted.append(
                    (kind, place, replace(document, path=Path(str(len(planted)))))
                )  # one run a path
                file.write_text(text, encoding="utf-8")
        results = check_documents([document for _, _, document in planted], settings)
        checked = {id(step.step): step for result in results for step in result.steps}
        for kind, place, document in planted:
            found = [checked[id(step)] for b in document.blocks for step in b.steps if step.place == place]
            row = row_of(found[0]) if found else "given"
            counts[kind][row] += 1
            if row not in ("accused", "suspect"):
                written = found[0].step.setting.written if found else ""
                print(f"{row} {Path(place.file).name}:{place.line}, {kind}: {written}")
    total = sum(counts.values(), Counter())
    for kind, rows in {**counts, "all": total}.items():
        print(f"{kind:10}", ", ".join(f"{count} {row}" for row, count in sorted(rows.items())))
    flagged, false = total["accused"] + total["suspect"], total.total() - total["proved"]
    print(f"{flagged} of {false} are refuted or suspect")
    return int(flagged < 0.8 * false)


if __name__ == "__main__":
    sys.exit(main())
