"""Times textbook optima, sample sizes and sweeps: python -m tests.benchmarks.optima."""

import argparse
import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.constants.textbook import arguments_of, optimum_faults, rows_of, size_faults

WANTED = {"optimisations": 17, "sample_sizes": 18}
SIMPLE = ["prove", "1 - x <= exp(-x)", "--no-cache"]
THEOREM = """theorem tail
  let X : random
  let m : int
  let eps : real
  assume m >= 1, eps > 0, Pr(X >= eps) <= exp(-2*m*eps^2)
  show Pr(X >= eps) <= 2*exp(-2*m*eps^2)
"""
# Each is run with d = 50, and with d from 1 to 100.
SWEEPS = [
    ["least", "m", "sqrt(8/m*log(4*(2*m)^d/0.05)) <= 0.1"],
    ["greatest", "m", "2^m <= (m + 1)^d"],
    ["best", "c", "x^2*exp(-d*x) <= c", "--assume", "x > 0"],
    ["value", "clopper_pearson_upper(d, 1000, 0.05)"],
    ["bound", "tail", "tail.deriv", "--set", "eps=0.1", "--target", "1/(10*d)"],
]


def timed(arguments, folder=None):
    start = time.perf_counter()
    ran = subprocess.run(
        [sys.executable, "-m", "pacsym", *arguments], capture_output=True, text=True, cwd=folder
    )
    return time.perf_counter() - start, ran


def median_time(arguments, folder=None):
    runs = [timed(arguments, folder) for _ in range(3)]
    assert all(ran.returncode == 0 for _, ran in runs), runs[0][1]
    return statistics.median(seconds for seconds, _ in runs)


def measure(name, wanted, simple):
    seconds, proved, wrong = [], [], []
    for row in (rows := rows_of(name)):
        taken, ran = timed(arguments_of(row))
        seconds.append(taken)
        answer = json.loads(ran.stdout)
        if answer["verdict"] == "proved" and (answer.get("at") or answer.get("bound")):
            proved.append(row["id"])
            faults = (
                optimum_faults(row, answer["at"], answer["value"])
                if "at" in answer
                else size_faults(row, answer["bound"])
            )
            wrong += [row["id"]] * any(faults)
    median = statistics.median(seconds)
    print(f"{name}: {len(proved)} of {len(rows)} proved, {len(wrong)} wrong", *wrong)
    print(f"  median {median:.2f} s, x{median / simple:.1f}; slowest {max(seconds):.1f} s")
    return len(proved) >= wanted and not wrong and median <= 10 * simple


def main():
    argparse.ArgumentParser(description=__doc__).parse_args()
    simple = median_time(SIMPLE)
    print(f"a simple prove: {simple:.2f} s")
    met = [
        measure(name + unseen, wanted, simple)
        for name, wanted in WANTED.items()
        for unseen in ("", "_unseen")
    ]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "tail.deriv").write_text(THEOREM)
        for command in SWEEPS:
            one = median_time([*command, "--set", "d=50"], folder)
            hundred = median_time([*command, "--sweep", "d=1..100"], folder)
            print(f"{command[0]}: one value {one:.2f} s, 100 values {hundred:.1f} s, x{hundred / one:.1f}")
            met.append(hundred <= 20 * one)
    megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    print(f"the largest process: {megabytes:.0f} MB")
    return int(not all(met) or megabytes >= 500)


if __name__ == "__main__":
    sys.exit(main())
