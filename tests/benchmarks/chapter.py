"""Times `pacsym check` on a chapter: python -m tests.benchmarks.chapter [FILE]."""

import argparse
import re
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

NOTES = Path(__file__).parent.parent / "data" / "notes"
MAX_SECONDS, MAX_MEGABYTES, MAX_LINES = 30, 400, 120


def chapter(folder: str = "context") -> str:
    """The labelled notes, one after the other, each with its own macros."""
    texts = [path.read_text(encoding="utf-8") for path in sorted((NOTES / folder).glob("*.tex"))]
    parts = [re.sub(r"\\documentclass.*|\\(begin|end)\{document\}|% expect.*", "", text) for text in texts]
    return "".join(f"\\chapter{{Next}}\n{{{part}}}\n" for part in parts).replace("Throughout", "Here")


def run(path: Path) -> tuple[float, str]:
    start = time.perf_counter()
    command = [sys.executable, "-m", "pacsym", "check", str(path), "--no-cache", "--jobs", "2"]
    printed = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    return time.perf_counter() - start, printed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, help="by default, the labelled notes joined")
    parser.add_argument(
        "--objects", action="store_true", help="join those on vectors, sets and distributions"
    )
    arguments = parser.parse_args()
    file, text = arguments.file, chapter("objects" if arguments.objects else "context")
    with tempfile.TemporaryDirectory() as folder:
        if file is None:
            (file := Path(folder, "chapter.tex")).write_text(text, encoding="utf-8")
        seconds, printed = run(file)
    megabytes, lines = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024, printed.splitlines()
    print(f"{lines[-1]}\n{seconds:.1f} s, {megabytes} MB in the largest process, {len(lines)} lines printed")
    return int(seconds > MAX_SECONDS or megabytes > MAX_MEGABYTES or len(lines) > MAX_LINES)


if __name__ == "__main__":
    sys.exit(main())
