"""Times the commands against the first release, side by side, each installed as users install it.

python -m tests.benchmarks.speed [start] [check] [claims] [unseen] [z3] [watch] [scaling] [--keep FOLDER]

It needs the git history, for the release. The exit code is 1 if a target is missed.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from tests.benchmarks.chapter import chapter

RELEASE = "5c1dcf6"
CHECKOUT = Path(__file__).parents[2]
DATA = CHECKOUT / "tests" / "data"
MAX_MEGABYTES = 400
missed = []


@dataclass
class Run:
    seconds: float
    megabytes: float  # the peak of the largest process
    code: int
    out: str

    def __str__(self):
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


class Installed:
    def __init__(self, folder, source):
        self.folder = folder
        if not folder.exists():
            subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run(
            [folder / "bin" / "pip", "install", "--quiet", source], check=True, capture_output=True
        )

    def start(self, cache, *arguments, **streams):
        command = [self.folder / "bin" / "pacsym", *map(str, arguments)]
        environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
        return subprocess.Popen(
            command, env=environment | {"PACSYM_CACHE_DIR": str(cache)}, text=True, **streams
        )

    def run(self, *arguments, cache=None):
        """With an empty cache, unless one is given."""
        with tempfile.TemporaryDirectory() as empty:
            start = time.perf_counter()
            with self.start(
                cache or empty, *arguments, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
            ) as process:
                out = process.stdout.read()
                _, status, usage = os.wait4(
                    process.pid, 0
                )  # its peak covers the workers, which it waited for
                process.returncode = os.waitstatus_to_exitcode(status)
            megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
            return Run(time.perf_counter() - start, megabytes, process.returncode, out)


def report(text, is_met):
    print(text + ("" if is_met else "  MISSED"), flush=True)
    missed.extend([text] * (not is_met))


def compare(what, old, new, target):
    ratio = old.seconds / new.seconds
    report(
        f"{what}: {old} -> {new}; {ratio:.1f} times faster, of {target}",
        ratio >= target and new.megabytes <= MAX_MEGABYTES,
    )


def median(runs):
    return sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]


def start(release, current, folder):
    for claim in (["1 - x <= exp(-x)"], ["log(x) <= x - 1", "--assume", "x > 0"], ["x^2 >= 0"]):
        runs = [[side.run("prove", *claim) for side in (release, current)] for _ in range(11)]
        assert all(run.out == "proved\n" for pair in runs for run in pair)
        compare(f"prove {claim[0]}", *map(median, zip(*runs, strict=True)), 2.5)
        again = [
            [side.run("prove", *claim, cache=side.folder / "cache") for side in (release, current)]
            for _ in range(6)
        ]
        compare("  again, with its cache", *map(median, zip(*again[1:], strict=True)), 2.5)


def check(release, current, folder):
    old, new = release.run("check"), median([current.run("check") for _ in range(3)])
    assert old.code == new.code == 0
    compare("check", old, new, 8)


def _batch(release, current, folder, names):
    path = folder / "claims.jsonl"
    path.write_text("".join((DATA / name).read_text(encoding="utf-8") for name in names), encoding="utf-8")
    runs = [side.run("prove", "--batch", path) for side in (release, current)]
    compare(" and ".join(names), *runs, 4)
    old, new = ([json.loads(line)["verdict"] for line in run.out.splitlines()] for run in runs)
    lost = sum(
        before not in ("open", "unread") and now == "open" for before, now in zip(old, new, strict=True)
    )
    report(
        f"  {dict(Counter(old))} -> {dict(Counter(new))}; {lost} no longer decided",
        new.count("open") <= old.count("open"),
    )


def claims(*sides):
    _batch(*sides, ["practice.jsonl", "families.jsonl"])


def unseen(*sides):
    _batch(*sides, ["held_out.jsonl", "families_unseen.jsonl"])


def z3(release, current, folder, limit=5):
    """Each gets one claim at a time. pacsym's time includes its start-up."""
    from tests.benchmarks.claims import run
    from tests.benchmarks.peers import by_z3

    path = DATA / "practice.jsonl"
    ours = current.run("prove", "--batch", path, "--timeout", limit, "--jobs", 1)
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    theirs = sum(seconds for _, seconds in run(by_z3, rows, limit))
    ratio, verdicts = (
        theirs / ours.seconds,
        Counter(json.loads(line)["verdict"] for line in ours.out.splitlines()),
    )
    text = f"z3 {theirs:.0f} s, pacsym {ours.seconds:.1f} s {dict(verdicts)}; {ratio:.1f} times faster, of 15"
    report(f"practice.jsonl at {limit} s a claim: {text}", ratio >= 15)


def _edits(text):
    """The chapter with 1 added to the last side of one display, for each of ten displays in turn."""
    ends = [position for position in range(len(text)) if text.startswith(("\\]", "\\end{align"), position)]
    for end in ends[:: len(ends) // 10][:10]:
        yield f"{text[:end].rstrip().rstrip('.,')} + 1\n{text[end:]}"


def watch(release, current, folder):
    path, text = folder / "chapter.tex", chapter()
    path.write_text(text, encoding="utf-8")
    old, cold = release.run("check", path), current.run("check", path)
    with tempfile.TemporaryDirectory() as cache:
        streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
        with current.start(cache, "check", path, "--watch", **streams) as process:

            def answer(edited):
                begun = time.perf_counter()
                path.write_text(edited, encoding="utf-8") if edited else None
                next(line for line in process.stderr if line.startswith("watching"))
                return time.perf_counter() - begun

            answer(None)
            times = [(answer(edited), answer(text))[0] for edited in _edits(text)]
            process.terminate()
        warm = current.run("check", path, cache=cache)
    middle, spread = statistics.median(times), f"{min(times):.2f} to {max(times):.2f}"
    print(f"a chapter: {old.seconds:.1f} s -> {cold}; again, {warm}")
    shares = f"1/{cold.seconds / middle:.0f} of the cold time, 1/{old.seconds / middle:.0f} of the release's"
    report(f"  --watch after an edit: {middle:.2f} s ({spread}), {shares}", old.seconds >= 20 * middle)


def chain_of_multiples(steps):
    links = "".join(f"    <= {k}*exp(x) + {k}*x^2\n" for k in range(1, steps + 1))
    return (
        f"theorem chain\n  let x : real\n  calc 1 + x\n{links}  show 1 + x <= {steps}*exp(x) + {steps}*x^2\n"
    )


def chain_of_shifts(steps):
    links = "".join(f"    <= exp(x + {k})\n" for k in range(steps))
    return f"theorem chain\n  let x : real\n  calc 1 + x\n{links}  show 1 + x <= exp(x + {steps - 1})\n"


def many_theorems(steps):
    theorem = (
        "theorem t{0}\n  let x : real\n  assume x > 0\n  calc log({0}*x)\n    <= {0}*x - 1\n    < {0}*x\n"
    )
    return "\n".join(theorem.format(k) for k in range(2, steps // 2 + 2))


def scaling(release, current, folder, steps=300):
    def run(text):
        (folder / "scaling.deriv").write_text(text)
        return current.run("check", folder / "scaling.deriv")

    empty = min(run("theorem one\n  show 0 <= 1\n").seconds for _ in range(3))
    for write in (chain_of_multiples, chain_of_shifts, many_theorems):
        few, many = run(write(steps)), run(write(10 * steps))
        ratio, net = many.seconds / few.seconds, (many.seconds - empty) / (few.seconds - empty)
        sizes = f"{steps} steps {few}; {10 * steps} steps {many}, exit {many.code}"
        is_met = ratio <= 12 and many.megabytes <= MAX_MEGABYTES and few.code == many.code == 0
        report(f"{write.__name__}: {sizes}; {ratio:.1f} times as long, {net:.1f} after start-up", is_met)


def main():
    parts = {part.__name__: part for part in (start, check, claims, unseen, z3, watch, scaling)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", default=list(parts), help=", ".join(parts))
    parser.add_argument("--keep", type=Path, help="install here, so that the next run starts sooner")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        subprocess.run(["git", "archive", "-o", folder / "release.tar.gz", RELEASE], cwd=CHECKOUT, check=True)
        home = (options.keep or folder).resolve()
        release, current = (
            Installed(home / "release", folder / "release.tar.gz"),
            Installed(home / "current", CHECKOUT),
        )
        for name in options.parts:
            parts[name](release, current, folder)
    raise SystemExit(bool(missed))


if __name__ == "__main__":
    main()
