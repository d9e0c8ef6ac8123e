"""Reproduces the reference constants, and times `least`: python -m tests.benchmarks.thresholds."""

import multiprocessing
import statistics
import subprocess
import sys
import time
from collections import Counter

from pacsym.constants.thresholds import least
from pacsym.language.reader import library_lemmas
from tests.constants.reference import ROWS, agrees, question, reproduce

REPEATS = 3
# Each claim with values for an answer near 10^3, and for one near 10^12.
FAMILIES = {
    "1000*exp(-m*eps) <= 1/20": ("0.01", "1e-11"),
    "1000*(1 - eps)^m <= 1/20": ("0.01", "1e-11"),
    "sqrt(2)/(0.5*sqrt(m))*(3 + sqrt(log(2*e*m))) <= eps": ("0.53", "2.4e-5"),
    "sqrt(2)/(0.5*sqrt(m))*(3 + sqrt(log(sum(binomial(2*m, i), i, 0, 3)))) <= eps": ("0.68", "3.4e-5"),
    "4*sqrt(2*log(m + 1)/m) + sqrt(2*log(20)/m) <= eps": ("0.55", "3.2e-5"),
}


def timed(asked):
    start = time.process_time()
    found = least(*asked)
    return time.process_time() - start, found


def cold(asked):
    """In a new process each time, so that no cache of an earlier answer helps."""
    runs = []
    for _ in range(REPEATS):
        with multiprocessing.Pool(1) as pool:
            runs.append(pool.apply(timed, (asked,)))
    return statistics.median(seconds for seconds, _ in runs), runs[0][1]


def whole_command(row):
    words = [word for name, value in row["set"].items() for word in ("--set", f"{name}={value}")]
    words += [word for assumption in row["assume"] for word in ("--assume", assumption)]
    start = time.perf_counter()
    command = [sys.executable, "-m", "pacsym", "least", row["variable"], row["claim"], *words]
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - start


def main():
    dict(library_lemmas())
    rows = [row for row in ROWS if row.get("command") == "least"]
    seconds = [cold(question(row["variable"], row["claim"], row["assume"], row["set"]))[0] for row in rows]
    median = statistics.median(seconds)
    print(f"least, on {len(rows)} claims: median {median:.2f} s of CPU, slowest {max(seconds):.2f} s")
    print(f"the whole command: median {statistics.median(map(whole_command, rows)):.2f} s on the clock")
    ratios, all_proved = [], True
    for claim, values in FAMILIES.items():
        (short, small), (long, large) = (
            cold(question("m", claim, ["m >= 1"], {"eps": eps})) for eps in values
        )
        ratios.append(long / short)
        all_proved &= small.verdict == large.verdict == "proved"
        print(
            f"{small.value:>6}: {short:.2f} s  {large.value:>14}: {long:.2f} s  x{long / short:.1f}  {claim}"
        )
    answers = [(row, *reproduce(row)) for row in ROWS]
    wrong = [row["id"] for row, low, high, _ in answers if not agrees(row, low, high)]
    verdicts = Counter(verdict or "evaluated" for *_, verdict in answers)
    print(f"{len(ROWS) - len(wrong)} of {len(ROWS)} constants reproduced: {dict(verdicts)}", *wrong)
    return int(bool(wrong) or median >= 1 or max(ratios) > 3 or not all_proved or "open" in verdicts)


if __name__ == "__main__":
    sys.exit(main())
