"""Times the papers of a class, and has many questions and papers judged independently.

python -m tests.benchmarks.exams papers [--students 100]
python -m tests.benchmarks.exams keys [--questions 1000]
python -m tests.benchmarks.exams leaks [--seeds 20] [--count 10] [--variants 3] [PATH...]
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import replace
from itertools import count
from pathlib import Path

from pacsym.checker.settings import Settings
from pacsym.exams.assembly.bank import make_bank
from pacsym.exams.exercise import DIFFICULTIES
from pacsym.exams.formats.markup import Plain
from pacsym.exams.inputs.spec import Spec
from pacsym.exams.material.theorems import printed_size
from pacsym.exams.question import Choices
from pacsym.exams.writing.distractors import distance
from tests.exams.judge import Reading, judge_fact, judge_key
from tests.exams.leak_judge import leaks


def time_papers(students, seed):
    with tempfile.TemporaryDirectory() as folder:
        roster = Path(folder, "roster.csv")
        roster.write_text("id,name\n" + "".join(f"s{n:04},Student {n}\n" for n in range(students)))
        command = [
            sys.executable,
            "-m",
            "pacsym",
            "exam",
            "--students",
            roster,
            "--seed",
            str(seed),
            "--force",
        ]
        for run in ("cold", "warm"):
            before, start = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.perf_counter()
            environment = {**os.environ, "PACSYM_CACHE_DIR": f"{folder}/cache"}
            subprocess.run([*command, "-o", f"{folder}/out"], env=environment, check=True)
            seconds, usage = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
            print(
                f"{run} cache: {seconds:.1f} s, {sum(usage[:2]) - before:.1f} s of CPU, "
                f"{usage.ru_maxrss / 1024:.0f} MB in the largest process",
                flush=True,
            )


def chances_of_guessing(question):
    terms, key = [choice.text for choice in question.response.choices], Reading(question).key()
    scores = {
        "any": [0] * len(terms),
        "the longest": [printed_size(term) for term in terms],
        "the shortest": [-printed_size(term) for term in terms],
        "the most typical": [-sum(distance(term, other) for other in terms) for term in terms],
    }
    return {guess: (score[key] == max(score)) / score.count(max(score)) for guess, score in scores.items()}


def judge_keys(wanted, first_seed):
    seen, facts, kinds, places = set(), set(), Counter(), Counter()
    distractors, disagreements, guesses = 0, 0, Counter()
    for seed in count(first_seed):
        spec = Spec(seed=seed, count=44, difficulty=DIFFICULTIES[seed % 3])
        for slot in make_bank(spec, 5, Settings(), lambda *_: None, print):
            for question in slot.variants:
                if (question.prompt, question.response) in seen or len(seen) == wanted:
                    continue
                seen.add((question.prompt, question.response))
                kinds[slot.kind] += 1
                if isinstance(question.response, Choices):
                    distractors += len(question.response.choices) - 1
                if slot.kind in ("hypothesis", "strongest_bound"):
                    guesses.update(chances_of_guessing(question))
                if slot.kind == "wrong_step":
                    places[len(question.response.choices), Reading(question).key() + 1] += 1
                try:
                    judge_key(slot.kind, question)
                    for fact in set(question.facts) - facts:
                        judge_fact(fact)
                except AssertionError as error:
                    disagreements += 1
                    print(f"seed {seed}, {slot.kind}, {slot.exercise.name}: {error}")
                    print(Plain("en").blocks(question.prompt))
                facts.update(question.facts)
        print(f"{len(seen)} questions, {disagreements} disagreements", file=sys.stderr)
        if len(seen) == wanted:
            break
    print(f"{len(seen)} different questions, {distractors} wrong choices, {len(facts)} different facts")
    print(", ".join(f"{number} {kind}" for kind, number in kinds.items()))
    for length in sorted({length for length, _ in places}):
        print(f"the wrong step of {length}, by position: {[places[length, n + 1] for n in range(length)]}")
    formulas = kinds["hypothesis"] + kinds["strongest_bound"]
    for guess, right in guesses.items():
        print(f"taking {guess} is right in {right / formulas:.0%} of {formulas} choices among formulas")
    print(f"{disagreements} disagreements")
    return disagreements


def count_leaks(paths, seeds, questions, variants):
    papers, pools, made, kinds = 0, 0, 0, Counter()
    for seed in seeds:
        spec = Spec(seed=seed, count=questions, derivations=tuple(paths))
        slots = make_bank(spec, variants, Settings(), lambda *_: None, print)
        papers += bool(leaks([replace(slot, variants=slot.variants[:1]) for slot in slots]))
        pools += bool(found := leaks(slots))
        made += sum(len(slot.variants) for slot in slots)
        kinds.update(kind for kind, _ in found)
    print(f"of {len(seeds)} exams, {papers} give an answer away on their first paper, {pools} in their pools")
    print(f"{made / len(seeds) / questions:.2f} variants a question; answers given away: {dict(kinds)}")
    return pools


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("what", nargs="?", choices=["papers", "keys", "leaks"], default="papers")
    parser.add_argument("paths", nargs="*", type=Path)
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--count", type=int, default=10)
    parser.add_argument("--variants", type=int, default=3)
    parser.add_argument("--students", type=int, default=100)
    parser.add_argument("--questions", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    if arguments.what == "papers":
        time_papers(arguments.students, arguments.seed)
    elif arguments.what == "leaks":
        seeds = range(arguments.seed, arguments.seed + arguments.seeds)
        sys.exit(bool(count_leaks(arguments.paths, seeds, arguments.count, arguments.variants)))
    else:
        sys.exit(bool(judge_keys(arguments.questions, arguments.seed)))


if __name__ == "__main__":
    main()
