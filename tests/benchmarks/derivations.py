"""The time and memory of `pacsym check`, the start-up of `pacsym prove`, and how time grows with the steps.

python -m tests.benchmarks.derivations [shipped] [start] [scaling] [--steps N]
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def timed(folder, *arguments):
    """A command's seconds, the peak megabytes of its largest process, its exit code and its last line."""
    command = [sys.executable, "-m", "pacsym", *map(str, arguments)]
    environment = os.environ | {"PACSYM_CACHE_DIR": str(folder / "cache")}
    start = time.perf_counter()
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as process:
        last = "".join(process.stdout.read().decode().splitlines()[-1:])
        _, status, usage = os.wait4(process.pid, 0)  # its peak covers the workers, which it has waited for
        process.returncode = os.waitstatus_to_exitcode(status)
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return time.perf_counter() - start, megabytes, process.returncode, last


def shipped(folder, _):
    for label in ("cold", "warm"):
        seconds, megabytes, code, last = timed(folder, "check")
        print(f"shipped, {label}: {seconds:.1f} s, {megabytes:.0f} MB a process, exit {code}; {last}")


def start(folder, _):
    runs = [timed(folder, "prove", "1 - x <= exp(-x)", "--no-cache") for _ in range(5)]
    print(f"a simple prove: {statistics.median(run[0] for run in runs):.2f} s (median of 5), {runs[0][3]}")


def one_chain(steps):
    """Steps that are equally hard. With k inside exp, the late ones would cost more in any chain."""
    links = "".join(f"    <= {k}*exp(x) + {k}*x^2\n" for k in range(1, steps + 1))
    ends = f"1 + x <= {steps}*exp(x) + {steps}*x^2"
    return f"theorem chain\n  let x : real\n  calc 1 + x\n{links}  show {ends}\n"


def many_theorems(steps):
    theorem = (
        "theorem t{0}\n  let x : real\n  assume x > 0\n  calc log({0}*x)\n    <= {0}*x - 1\n    < {0}*x\n"
    )
    return "\n".join(theorem.format(k) for k in range(2, steps // 2 + 2))


def scaling(folder, steps):
    def seconds_for(text):
        path = folder / "scaling.deriv"
        path.write_text(text)
        seconds, _, code, last = timed(folder, "check", path, "--no-cache")
        return seconds, "" if code == 0 else f" (exit {code}; {last})"

    empty, _ = seconds_for("theorem one\n  show 0 <= 1\n")
    for write in (one_chain, many_theorems):
        (few, _), (many, fault) = seconds_for(write(steps)), seconds_for(write(10 * steps))
        ratio = (many - empty) / (few - empty)
        sizes = f"{steps} steps {few:.1f} s, {10 * steps} steps {many:.1f} s"
        print(f"{write.__name__}: {sizes}, {ratio:.1f} times as long after start-up{fault}")


def main():
    parts = {part.__name__: part for part in (shipped, start, scaling)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", default=list(parts), help=", ".join(parts))
    parser.add_argument("--steps", type=int, default=300)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name in options.parts:
            parts[name](Path(folder), options.steps)


if __name__ == "__main__":
    main()
