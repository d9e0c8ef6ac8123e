"""Compares the displays read with those that pdfTeX prints: python -m tests.benchmarks.printing FILE..."""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from pacsym.errors import InputError
from pacsym.notes.document.outline import CENTRED, read_outline
from pacsym.notes.document.parts import Sentence
from pacsym.notes.sources.math_mode import Display
from pacsym.notes.sources.opening import open_notes

# TeX runs \everydisplay as a display opens. A missing package or picture must not end the run.
HOOK = r"""\makeatletter
\def\@missingfileerror#1#2{\gdef\@missingfile@area{}\gdef\@missingfile@base{blank}\gdef\@missingfile@ext{tex}}
\AtBeginDocument{\renewcommand\includegraphics[2][]{}\global\frozen@everydisplay\expandafter{%
  \the\frozen@everydisplay\immediate\write-1{DISPLAY:\CurrentFile:\the\inputlineno}}}
\makeatother"""
RECORD = re.compile(r"^DISPLAY:(.*):(\d+)$", re.MULTILINE)


def printed_by_tex(path: Path) -> list[tuple[str, int]] | None:
    """The file and the line that TeX had reached at each display. None if it stopped before the end."""
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "hook.tex").write_text(HOOK)
        (Path(folder) / "blank.tex").touch()
        for parent in (part for part in path.parent.rglob("*") if part.is_dir()):  # for \include's .aux
            (Path(folder) / parent.relative_to(path.parent)).mkdir(parents=True, exist_ok=True)
        options = ["-draftmode", "-no-shell-escape", "-interaction=batchmode", "-jobname=run"]
        start = rf"\input{{{folder}/hook.tex}}\input{{{path.name}}}"
        subprocess.run(
            ["pdflatex", *options, f"-output-directory={folder}", start],
            cwd=path.parent,
            env={**os.environ, "max_print_line": "1000"},
            capture_output=True,
            timeout=900,
        )
        log = (Path(folder) / "run.log").read_text(encoding="latin-1")
    if re.search(r"Emergency stop|Fatal error|That makes 100 errors", log):
        return None
    return [(Path(file or path.name).stem, int(line)) for file, line in RECORD.findall(log)]


def sentences(part):
    for child in part.children:
        yield from [child] if isinstance(child, Sentence) else sentences(child)


def found_by_reader(path: Path) -> list[tuple[str, int, bool]]:
    """With whether the reader allows that it is not printed."""
    root = read_outline(str(path), *open_notes(path, "utf-8-sig", None)).root
    return [
        (Path(item.start.place.file).stem, item.start.place.line, sentence.may_be_hidden)
        for sentence in sentences(root)
        for item in sentence.items
        if isinstance(item, Display) and item.environment != CENTRED
    ]


def compare(printed, found):
    """TeX may have read on to the end of an argument, so a display is matched with the last one before it."""
    waiting, missed, repeated, seen = defaultdict(list), [], [], set()
    for file, line, may_be_hidden in sorted(found):
        waiting[file].append((line, may_be_hidden))
    for file, line in printed:
        if earlier := [entry for entry in waiting[file] if entry[0] <= line]:
            waiting[file].remove(earlier[-1])
            seen.add((file, line))
        else:  # beamer sets a frame once for each of its slides
            (repeated if (file, line) in seen else missed).append(f"{file}:{line}")
    extra = [(f"{file}:{line}", unsure) for file, entries in waiting.items() for line, unsure in entries]
    return (
        missed,
        repeated,
        [where for where, unsure in extra if not unsure],
        [where for where, unsure in extra if unsure],
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path, help="main files; pdflatex is run on them")
    totals = defaultdict(int)
    for path in (path.resolve() for path in parser.parse_args().paths):
        try:
            found, printed = found_by_reader(path), printed_by_tex(path)
        except InputError as error:
            print(f"refused: {error}")
            continue
        totals["files"] += 1
        if printed is None:
            totals["that TeX did not finish"] += 1
            print(f"{path.name}: TeX did not finish")
            continue
        totals["displays printed"] += len(printed)
        kinds = (
            "missed",
            "printed again",
            "read but not printed",
            "under an undecided condition and not printed",
        )
        for kind, places in zip(kinds, compare(printed, found), strict=True):
            totals[kind] += len(places)
            print(f"{path.name}: {kind}: {', '.join(places)}\n" * bool(places), end="")
    print(", ".join(f"{count} {kind}" for kind, count in totals.items()))
    return int(bool(totals["missed"] or totals["read but not printed"] or not totals["displays printed"]))


if __name__ == "__main__":
    sys.exit(main())
