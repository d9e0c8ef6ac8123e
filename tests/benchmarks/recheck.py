"""Has cvc5 decide each distinct arithmetic leaf of the shipped derivations, and counts those that need z3.

python -m tests.benchmarks.recheck [PATH...] [--work N] [--timeout SECONDS] [--jobs N]
"""

import argparse
import sys
from collections import Counter
from functools import partial
from pathlib import Path

import cvc5

from pacsym.checker.documents import check_documents
from pacsym.checker.pool import GaveUp, Pool
from pacsym.checker.sources import read_documents
from pacsym.kernel import Proof
from pacsym.kernel.arithmetic import leaf_scripts
from pacsym.kernel.rules import only_regroups


def all_leaves(results):
    proofs = (step.outcome.proof for result in results for step in result.steps if step.outcome.proof)
    return [leaf for proof in proofs for leaf in proof.inferences() if leaf.rule == "arithmetic"]


def checked_by(leaf):
    return "multipliers" if leaf.terms else "regrouping" if only_regroups(leaf) else f"z3 ({leaf.name})"


def distinct_leaves(results):
    """Each leaf as a certificate of its own, with the place of a step that has it."""
    leaves = {}
    for step in (step for result in results for step in result.steps if step.outcome.proof):
        for leaf in step.outcome.proof.inferences():
            if leaf.rule == "arithmetic":
                premises = tuple(premise.conclusion for premise in leaf.premises)
                leaves.setdefault((premises, leaf.conclusion, leaf.name), str(step.step.place))
    return [
        (Proof("arithmetic", conclusion, tuple(Proof("assume", p) for p in premises), name=method), place)
        for (premises, conclusion, method), place in leaves.items()
    ]


def ask_cvc5(work, script):
    solver = cvc5.Solver(cvc5.TermManager())
    solver.setOption("rlimit-per", str(work))
    reader = cvc5.InputParser(solver)
    reader.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, script, "leaf")
    output = ""
    while not (command := reader.nextCommand()).isNull():
        output += command.invoke(solver, reader.getSymbolManager())
    return output.split()[0]


def recheck(leaves, work, timeout, jobs=None):
    """`unsat`, `sat` or `unknown` for each distinct script, with its place.

    cvc5 may overrun its own limits, so it runs in workers that are stopped at the timeout.
    """
    places = {script: place for leaf, place in leaves for script in leaf_scripts(leaf)}
    waiting, answers = list(places), []
    with Pool(partial(ask_cvc5, work), jobs) as pool:
        while len(answers) < len(places):
            while waiting and pool.has_room:
                pool.submit(waiting.pop(), timeout)
            for script, answer in pool.collect():
                answers.append(("unknown" if isinstance(answer, GaveUp) else answer, places[script]))
    return answers


def report(answers):
    counts = Counter(answer for answer, _ in answers)
    tally = f"{counts['unsat']} confirmed, {counts['unknown']} undecided, {counts['sat']} contradicted"
    others = sorted(f"  {answer}: {place}" for answer, place in answers if answer != "unsat")
    return "\n".join([f"cvc5 on {len(answers)} distinct leaves: {tally}", *others])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path)
    parser.add_argument("--work", type=int, default=1_000_000, help="cvc5's resource limit for a leaf")
    parser.add_argument("--timeout", type=float, default=10, help="the backstop for a leaf, in seconds")
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    results = check_documents(read_documents(options.paths))
    ways = Counter(map(checked_by, all_leaves(results)))
    print(f"the kernel on {ways.total()} leaves:", ", ".join(f"{n} by {way}" for way, n in ways.items()))
    leaves = distinct_leaves(results)
    answers = recheck(leaves, options.work, options.timeout, options.jobs)
    print(report(answers))
    return int(any(answer not in ("unsat", "unknown") for answer, _ in answers))


if __name__ == "__main__":
    sys.exit(main())
