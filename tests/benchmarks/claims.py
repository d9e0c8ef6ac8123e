"""Verdicts and times on claims files whose lines have a `truth`.

python -m tests.benchmarks.claims [FILE...] [--peers] [--limit SECONDS] [--list]

Each tool gets the claims one at a time, in one worker process, with the same limit and with no cache.
"""

import argparse
import json
import statistics
import time
from collections import Counter
from functools import cache, partial
from pathlib import Path

from pacsym.checker.claims_file import claim_of
from pacsym.checker.decide import decide
from pacsym.checker.pool import GaveUp, Pool
from pacsym.checker.proving import Context
from pacsym.files import read_text
from pacsym.language.reader import library_lemmas

DATA = Path(__file__).parent.parent / "data"
# A claim labelled undefined may be false at another point too, and one labelled false may be undefined.
RIGHT = {
    "true": {"proved"},
    "false": {"refuted", "undefined"},
    "undefined": {"undefined", "refuted"},
    "vacuous": {"vacuous"},
}


@cache
def without_textbook_bounds():
    """Some of them restate a claim, which would then measure nothing."""
    lemmas = library_lemmas().items()
    return {key: lemma for key, lemma in lemmas if all(tag.kind != "textbook" for tag in lemma.tags)}


def by_pacsym(claim):
    return decide(claim, Context(without_textbook_bounds())).verdict


def _verdict(tool, line):
    return tool(claim_of(json.loads(line)))


def run(tool, rows, limit):
    """A verdict and a time for each row."""
    tool(claim_of({"claim": "x <= x + 1"}))  # the imports are not timed
    answers = []
    with Pool(partial(_verdict, tool), 1) as pool:
        for row in rows:
            start = time.perf_counter()
            pool.submit(json.dumps(row), limit)
            while not (ended := pool.collect()):
                pass
            verdict = ended[0][1]
            answers.append(("open" if isinstance(verdict, GaveUp) else verdict, time.perf_counter() - start))
    return answers


def report(name, rows, answers, listed):
    pairs = [(row, verdict) for row, (verdict, _) in zip(rows, answers, strict=True)]
    totals = Counter(row["truth"] for row in rows)
    right = Counter(row["truth"] for row, verdict in pairs if verdict in RIGHT[row["truth"]])
    wrong = [(row, verdict) for row, verdict in pairs if verdict not in {"open", *RIGHT[row["truth"]]}]
    seconds = [taken for _, taken in answers]
    counts = "  ".join(f"{truth} {right[truth]:3}/{totals[truth]}" for truth in RIGHT if totals[truth])
    times = f"median {statistics.median(seconds) * 1000:.0f} ms  total {sum(seconds):.1f} s"
    print(f"  {name:7} {counts}  wrong {len(wrong)}  {times}", flush=True)
    for row, verdict in wrong if name == "pacsym" or listed else ():
        print(f"    WRONG {row['id']}: {verdict}, but it is {row['truth']}")
    if listed and name == "pacsym":
        for row, (verdict, taken) in zip(rows, answers, strict=True):
            if verdict == "open" or taken > 1:
                print(f"    {verdict:9} {taken:5.2f} s  {row['truth']:9} {row['id']}: {row['claim']}")
    return len(wrong)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "files", nargs="*", type=Path, default=[DATA / "practice.jsonl", DATA / "traps.jsonl"]
    )
    parser.add_argument("--peers", action="store_true", help="run z3, cvc5 and SymPy too")
    parser.add_argument("--limit", type=float, default=5, help="seconds a claim")
    parser.add_argument("--list", action="store_true", help="name the open and the slow claims")
    options = parser.parse_args()
    tools = {"pacsym": by_pacsym}
    if options.peers:
        from tests.benchmarks.peers import PEERS

        tools |= PEERS
    wrong = Counter()
    for path in options.files:
        rows = [json.loads(line) for line in read_text(path).split("\n") if line.strip()]
        print(f"{path.name}: {len(rows)} claims, {options.limit:g} s each")
        for name, tool in tools.items():
            wrong[name] += report(name, rows, run(tool, rows, options.limit), options.list)
    raise SystemExit(1 if wrong["pacsym"] else 0)


if __name__ == "__main__":
    main()
