"""Times `pacsym check` on a chapter, and on ten times as much: python -m tests.benchmarks.chapter [FILE]."""

import argparse
import json
import re
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

NOTES = Path(__file__).parent.parent / "data" / "notes" / "context"
MAX_SECONDS, MAX_MEGABYTES, MAX_LINES, MAX_RATIO = 60, 500, 120, 13


def chapter() -> str:
    """The labelled notes, one after the other, each with its own macros."""
    texts = [path.read_text(encoding="utf-8") for path in sorted(NOTES.glob("*.tex"))]
    parts = [re.sub(r"\\documentclass.*|\\(begin|end)\{document\}|% expect.*", "", text) for text in texts]
    return "".join(f"\\chapter{{Next}}\n{{{part}}}\n" for part in parts).replace("Throughout", "Here")


def run(path: Path, *options: str) -> tuple[float, str]:
    start = time.perf_counter()
    command = [sys.executable, "-m", "pacsym", "check", str(path), "--no-cache", "--jobs", "2", *options]
    printed = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    return time.perf_counter() - start, printed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, help="a chapter with no document environment")
    file = parser.parse_args().file
    text = file.read_text(encoding="utf-8") if file else chapter()
    with tempfile.TemporaryDirectory() as folder:
        short, long = Path(folder, "short.tex"), Path(folder, "long.tex")
        short.write_text(text, encoding="utf-8")
        long.write_text(text * 10, encoding="utf-8")
        seconds, printed = run(short)
        longer, report = run(long, "--json")
    results = json.loads(report)["results"]
    steps, givens = (sum(len(result[key]) for result in results) // 10 for key in ("steps", "given"))
    megabytes, lines = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024, printed.count("\n")
    print(f"{steps} steps and {givens} givens: {seconds:.1f} s, {lines} lines printed")
    print(f"ten times as much: {longer:.1f} s, which is {longer / seconds:.1f} times as long")
    print(f"{megabytes} MB in the largest process")
    return int(
        seconds > MAX_SECONDS
        or megabytes > MAX_MEGABYTES
        or lines > MAX_LINES
        or longer > MAX_RATIO * seconds
    )


if __name__ == "__main__":
    sys.exit(main())
