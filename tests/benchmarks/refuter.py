"""How many faults the refuter catches, and the CPU time that it, the sampler and the cross-check take."""

import json
import statistics
import time
from collections import defaultdict
from pathlib import Path

from pacsym.language.formulas import parse_claim
from pacsym.numeric.crosscheck import cross_check
from pacsym.refuter.refute import refute
from pacsym.sampling.draws import sample
from pacsym.terms.core import core

TESTS = Path(__file__).parent.parent


def main():
    seconds = defaultdict(list)

    def timed(name, function, *arguments):
        start = time.process_time()
        result = function(*arguments)
        seconds[name].append(time.process_time() - start)
        return result

    for name in ("data/practice.jsonl", "data/traps.jsonl", "refuter/faults.jsonl"):
        faults = quick = caught = wrong = 0
        for row in map(json.loads, (TESTS / name).read_text(encoding="utf-8").splitlines()):
            claim = parse_claim(row["claim"], row["assume"], row["let"])
            first = timed("quick look", refute, claim, False)
            last = refute(claim, True) if first.refutation else timed("thorough search", refute, claim, True)
            found = "false" if last.refutation else "undefined" if last.undefined else None
            faults += row["truth"] in ("false", "undefined")
            quick += bool(first.refutation or first.undefined)
            caught += found == row["truth"]
            wrong += found not in (None, row["truth"])
            if row["truth"] == "true":
                timed("cross-check", cross_check, claim, first.points)
                points = timed("sample", sample, list(map(core, claim.assumptions)), [core(claim.goal)])
                timed("test on samples", points.violates, core(claim.goal))
        print(f"{name}: {caught} of {faults} faults caught, {quick} by the quick look; {wrong} wrong")
    for name, times in seconds.items():
        print(f"{name}: median {statistics.median(times) * 1000:.1f} ms, worst {max(times) * 1000:.0f} ms")


if __name__ == "__main__":
    main()
