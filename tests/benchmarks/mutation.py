"""Mutates the shipped derivations, and looks for a mutant that is both proved and falsified.

python -m tests.benchmarks.mutation [PATH...] [--sample N] [--seed N] [--effort X] [--jobs N]

A mutant flips a relation, changes a constant or drops an assumption. It goes to the prover and the kernel
whether or not the refuter could stop it.
"""

import argparse
import random
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from pacsym.checker.documents import check_with_used
from pacsym.checker.listener import Listener
from pacsym.checker.pool import GaveUp, Pool
from pacsym.checker.proving import Context, try_to_prove
from pacsym.checker.settings import Settings
from pacsym.checker.sources import read_documents
from pacsym.checker.supports import support_of
from pacsym.checker.workers import Workers
from pacsym.language.document import as_lemma
from pacsym.language.reader import library_lemmas
from pacsym.notation.text import to_text
from pacsym.refuter.refute import refute
from pacsym.terms.claim import LIBRARY_PREFIX, Claim, UseLemma
from pacsym.terms.logic import conjuncts
from pacsym.terms.term import num
from pacsym.terms.types import IllTyped
from tests.benchmarks.judging import disagreement

EFFORT = 0.3
FLIPS = {"<=": ("<", ">="), "<": (">",), ">=": (">", "<="), ">": ("<",), "=": ("<", "!="), "!=": ("=",)}


@dataclass(frozen=True)
class Mutant:
    kind: str
    place: str
    claim: Claim
    context: Context  # with the users' lemmas alone


def _variants(term, change):
    """The term with one part changed, in every way."""
    yield from change(term)
    if term.op == "defined":
        yield from _variants(term.args[0], change)
        return
    for position, arg in enumerate(term.args):
        for changed in _variants(arg, change):
            with suppress(IllTyped):  # as when the number was a size
                yield term.with_args((*term.args[:position], changed, *term.args[position + 1 :]))


def _flipped(term):
    return [type(term)(sign, term.args) for sign in FLIPS.get(term.op, ())]


def _nudged(term):
    if term.op != "num":
        return []
    # An integer stays one, since it may be an index.
    step = 1 if term.is_integer else term.value / 100
    return [num(term.value + step), num(term.value - step)]


def proved_steps(results):
    """Each with a context that has its hints and the users' lemmas that its proof used."""
    blocks = {support_of(result.block): result.block for result in results}
    for result in results:
        for step in result.steps if result.kind != "erratum" else ():
            if step.verdict == "proved":
                yield step, _context_of(step, blocks)


def _context_of(step, blocks):
    used = zip(step.outcome.lemmas, step.supports, strict=True)
    own = {key: as_lemma(blocks[lemma]) for key, lemma in used if not key.startswith(LIBRARY_PREFIX)}
    hints = []
    for hint in step.step.hints:
        if not isinstance(hint, UseLemma) or hint.name in own:
            hints.append(hint)
        elif LIBRARY_PREFIX + hint.name in library_lemmas():
            hints.append(replace(hint, name=LIBRARY_PREFIX + hint.name))
    return Context(own, step.known, tuple(hints))


def mutants(results):
    for step, context in proved_steps(results):
        yield from _mutants_of(step, context)


def _mutants_of(step, context):
    claim, place = step.claim, str(step.step.place)
    for kind, change in (("relation", _flipped), ("constant", _nudged)):
        for goal in dict.fromkeys(_variants(claim.goal, change)):
            yield Mutant(kind, place, replace(claim, goal=goal), context)
    parts = [part for assumption in claim.assumptions for part in conjuncts(assumption)]
    for dropped in parts:
        # The earlier steps were proved with that assumption, so they become assumptions themselves.
        kept = [part for part in parts if part is not dropped] + [step.known[n] for n in step.outcome.known]
        yield Mutant("assumption", place, Claim(tuple(kept), claim.goal), replace(context, known=()))


def sample(results, count, seed):
    """As many mutants of each kind."""
    rng, every = random.Random(seed), list(mutants(results))
    kinds = [[m for m in every if m.kind == kind] for kind in ("relation", "constant", "assumption")]
    return [mutant for kind in kinds for mutant in rng.sample(kind, min(len(kind), count // 3))]


def examine(mutant, effort=EFFORT):
    """`proved`, `falsified`, `neither` or `BOTH`."""
    context = replace(mutant.context, lemmas=library_lemmas() | mutant.context.lemmas, effort=effort)
    proved = try_to_prove(mutant.claim, context).verdict == "proved"
    findings = refute(mutant.claim, thorough=proved)
    falsified = (
        findings.refutation or findings.undefined or (proved and disagreement(mutant.claim, findings.points))
    )
    return ("BOTH" if falsified else "proved") if proved else "falsified" if falsified else "neither"


def _examine_numbered(chosen, effort, number):
    return examine(chosen[number], effort)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("paths", nargs="*", type=Path)
    parser.add_argument("--sample", type=int, help="how many mutants; all by default")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--effort", type=float, default=EFFORT)
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    settings = Settings(options.jobs, suggest=False, keep_proofs=False)
    with Workers(settings.jobs) as workers:
        results = check_with_used(read_documents(options.paths), settings, workers, Listener())[1]
    chosen = sample(results, options.sample, options.seed) if options.sample else list(mutants(results))
    print(f"{len(chosen)} mutants", flush=True)
    waiting, counts, start = iter(range(len(chosen))), Counter(), time.perf_counter()
    with Pool(partial(_examine_numbered, chosen, options.effort), options.jobs) as pool:
        while counts.total() < len(chosen):
            while pool.has_room and (number := next(waiting, None)) is not None:
                pool.submit(number, 30)
            for number, answer in pool.collect():
                mutant = chosen[number]
                counts[mutant.kind, "gave up" if isinstance(answer, GaveUp) else answer] += 1
                if answer == "BOTH" or isinstance(answer, GaveUp):
                    assumed = ", ".join(map(to_text, mutant.claim.assumptions))
                    print(
                        f"{answer} {mutant.place}: {to_text(mutant.claim.goal)} assuming {assumed}",
                        flush=True,
                    )
    for kind in sorted({kind for kind, _ in counts}):
        print(
            f"  {kind:10} " + ", ".join(f"{n} {what}" for (k, what), n in sorted(counts.items()) if k == kind)
        )
    both = sum(count for (_, what), count in counts.items() if what == "BOTH")
    print(f"proved and falsified: {both}, in {time.perf_counter() - start:.0f} s")
    raise SystemExit(1 if both else 0)


if __name__ == "__main__":
    main()
