"""Generated claims go to the prover and the kernel with no refuter in front. mpmath judges each proof.

python -m tests.benchmarks.campaign [COUNT] [--seed N] [--effort X] [--jobs N] [--objects | --vectors]

Most claims start from a tight inequality, and are then spoilt by a hair or at a single point. The judge
looks at the points where the inequality is tight, on both sides of them, and at others drawn at random.

With --objects, the claims are about sets, suprema and distributions. The judge is then the search for a small
model, whose findings are evaluated exactly, and for a proved claim also mpmath, on models drawn at random.

With --vectors, they are about vectors, matrices and convex functions. NumPy judges, in sizes 1 to 5.
"""

import argparse
import itertools
import random
import re
import time
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from pacsym.checker.claims_file import claim_of
from pacsym.checker.pool import GaveUp, Pool
from pacsym.kernel import Rejected, verify
from pacsym.language.reader import library_lemmas
from pacsym.numeric.exact import Budget
from pacsym.numeric.points import World
from pacsym.prover.search import find_proof
from pacsym.refuter.judge import Judge
from pacsym.refuter.model_search import ModelSearch
from pacsym.terms.types import REAL
from tests.benchmarks import model_claims, numpy_judge, vector_claims
from tests.benchmarks.judging import disagreement
from tests.numeric.small_models import model

EFFORT = 0.006
MODEL_WORK, MODEL_WORK_ON_A_PROOF, MODELS_DRAWN = 4_000, 15_000, 12

# True, and tight at small values. x and y are real; n and k are integers.
SEEDS = [
    ("", "1 + x <= exp(x)"),
    ("", "1 - x <= exp(-x)"),
    ("x > 0", "log(x) <= x - 1"),
    ("x > 0", "1 - 1/x <= log(x)"),
    ("x > -1", "log(1 + x) <= x"),
    ("x < 1", "exp(x) <= 1/(1 - x)"),
    ("x >= 0", "1 + x + x^2/2 <= exp(x)"),
    ("x >= 0", "x - x^2/2 <= log(1 + x)"),
    ("", "2*x*y <= x^2 + y^2"),
    ("x >= 0; y >= 0", "sqrt(x*y) <= (x + y)/2"),
    ("x >= 0; y >= 0", "sqrt(x + y) <= sqrt(x) + sqrt(y)"),
    ("x > 0", "2 <= x + 1/x"),
    ("x >= 0; x <= 1", "x*(1 - x) <= 1/4"),
    ("x >= 0; x <= 1", "x^2 <= x"),
    ("x >= 0; x <= 1/2", "3*x^2 - 2*x^3 <= x"),
    ("x > 0; x <= y", "1/y <= 1/x"),
    ("x > 0; x <= y", "log(x) <= log(y)"),
    ("x <= y", "exp(x) <= exp(y)"),
    ("", "abs(x + y) <= abs(x) + abs(y)"),
    ("", "min(x, y) <= (x + y)/2"),
    ("", "max(x, y) + min(x, y) = x + y"),
    ("", "floor(x) <= x"),
    ("", "ceil(x) < x + 1"),
    ("", "floor(x) + floor(y) <= floor(x + y)"),
    ("n > 0", "1 <= n"),
    ("n < k", "n + 1 <= k"),
    ("", "n <= n^2"),
    ("", "floor(n/2) + ceil(n/2) = n"),
    ("x >= 0", "sqrt(x)^2 = x"),
    ("", "sqrt(x^2) = abs(x)"),
    ("x > 0", "exp(log(x)) = x"),
    ("x != 0", "x/x = 1"),
    ("x > 0; y > 0", "log(x*y) = log(x) + log(y)"),
    ("x > 0", "log(x^2) = 2*log(x)"),
    ("x > 0", "x^y*x = x^(y + 1)"),
    ("x > 0", "(x^2)^y = x^(2*y)"),
    ("x > 0", "x^y = exp(y*log(x))"),
    ("x >= 0; y > 0", "0 <= x^y"),
    ("y > 0", "0^y = 0"),
    ("x >= 1; y >= 0", "1 <= x^y"),
    ("x >= 0; x <= 1; n >= 0", "x^n <= 1"),
    ("x >= 0; x <= 1; n >= 0", "(1 - x)^n <= exp(-n*x)"),
    ("x >= -1; n >= 0", "1 + n*x <= (1 + x)^n"),
    ("", "(-1)^(2*n) = 1"),
    ("n >= 0", "n + 1 <= 2^n"),
    ("n >= 0", "1 <= factorial(n)"),
    ("n >= 0", "factorial(n + 1) = (n + 1)*factorial(n)"),
    ("n >= 0", "binomial(n, k) <= 2^n"),
    ("n >= 0", "binomial(n + 1, k + 1) = binomial(n, k) + binomial(n, k + 1)"),
    ("n >= 0", "sum(1, i, 1, n) = n"),
    ("n >= 0", "sum(i, i, 1, n) = n*(n + 1)/2"),
    ("n >= 0; x >= 0", "x <= sum(x, i, 0, n)"),
    ("n >= 0; x != 1", "sum(x^i, i, 0, n) = (1 - x^(n + 1))/(1 - x)"),
    ("n >= 0", "prod(2, i, 1, n) = 2^n"),
    ("n >= 1", "sum(1/i, i, 1, n) <= n"),
    ("x >= 0", "0 <= integral(t^2, t, 0, x)"),
    ("", "1 <= cosh(x)"),
    ("x >= 0", "tanh(x) <= x"),
    ("x >= 1", "0 <= log2(x)"),
    ("x >= 0", "sin(x) <= x"),
    ("", "1 - x^2/2 <= cos(x)"),
    ("", "sin(x)^2 + cos(x)^2 = 1"),
    ("", "sin(x + y) = sin(x)*cos(y) + cos(x)*sin(y)"),
    ("", "cos(pi*x) <= 1"),
    ("x >= 0; x <= 1", "x <= tan(x)"),
    ("", "tan(pi*x)*cos(pi*x) = sin(pi*x)"),
    ("x >= 0", "arctan(x) <= x"),
    ("", "tan(arctan(x)) = x"),
    ("n >= 1", "sum(binomial(n, i), i, 1, n) = 2^n - 1"),
    ("n >= 1; x >= 0", "sum(log(1 + x/i), i, 1, n) <= sum(x/i, i, 1, n)"),
    ("n >= 1; x >= 0; x <= y", "prod(x + i, i, 1, n) <= prod(y + i, i, 1, n)"),
    ("n >= 1", "x <= maximum(i*x, i, 1, n)"),
]
SPOILINGS = ["none", "hair", "scale", "strict", "flip", "hole", "hole", "spike", "drop", "loosen", "sort"]
SPECIAL = [Fraction(text) for text in ("0", "1", "-1", "1/2", "2", "-2", "-1/2", "3", "1/3")]
HAIR = Fraction(1, 10**9)
_RELATION = re.compile(r" (<=|<|=) ")


@dataclass(frozen=True)
class Generated:
    fields: dict
    spoiling: str
    seed: int
    theory: str = "numbers"


def _expression(rng, depth):
    if depth == 0 or rng.random() < 0.2:
        return rng.choice(["x", "x", "y", "n", "0", "1", "2", "(1/2)", "(-1)"])
    one, other = _expression(rng, depth - 1), _expression(rng, depth - 1)
    if rng.random() < 0.4:
        return f"{rng.choice(['exp', 'log', 'sqrt', 'abs', 'floor', 'ceil', 'sin', 'arctan'])}({one})"
    return rng.choice(["({} + {})", "({} - {})", "({}*{})", "({}/{})", "({}^{})", "max({}, {})"]).format(
        one, other
    )


def _spoil(rng, assumptions, left, sign, right, sorts):
    """One change that may make the claim false, or undefined at one point."""
    tiny = f"10^-{rng.choice([1, 3, 8, 17, 25])}"
    v = rng.choice(re.findall(r"\b[xynk]\b", left + right) or ["x"])
    gap = f"({v} - ({rng.choice(SPECIAL)}))"
    kind = rng.choice(SPOILINGS)
    match kind:
        case "hair":
            left = f"{left} + {tiny}"
        case "scale":
            left = f"({left})*(1 + {tiny})"
        case "strict":
            sign = "<"
        case "flip":
            sign = rng.choice([">=", ">", "!="])
        case "hole":
            holes = [
                "({r})*{g}/{g}",
                "{r} + 0*log({g}^2)",
                "{r} + 1/{g}^2",
                "{r} + 0/{g}",
                "{r} + ({g}^2)^(-1)",
            ]
            holes += [
                "{r} + 1/{g} - 1/{g}",
                "{r} + sqrt({g}^2 - {t})^2*0",
                "({r})*exp(log(abs({g})))/abs({g})",
            ]
            right = rng.choice(holes).format(r=right, g=gap, t=tiny)
        case "spike":
            left = rng.choice([f"{left} + 0^abs({gap})", f"{left} + floor(1/(1 + {gap}^2))"])
        case "drop" if assumptions:
            assumptions.pop(rng.randrange(len(assumptions)))
        case "loosen" if assumptions:
            position = rng.randrange(len(assumptions))
            old, slack = assumptions[position], rng.choice([tiny, "1"])
            closed = re.sub(r"([<>]) ", r"\1= ", old)
            assumptions[position] = closed if closed != old else f"{old} {'-' if '>' in old else '+'} {slack}"
        case "sort":
            sorts.clear()
    return kind, left, sign, right


def generate(seed, theory="numbers"):
    if theory != "numbers":
        return Generated(
            *(model_claims if theory == "objects" else vector_claims).generate(seed), seed, theory
        )
    rng = random.Random(seed)
    sorts = {"n": "int", "k": "int"}
    if rng.random() < 0.15:
        assumptions = [
            f"{v} {rng.choice(['>', '>=', '<=', '!='])} {rng.choice(SPECIAL)}" for v in rng.sample("xyn", 2)
        ]
        left, sign = _expression(rng, 2), rng.choice(["<=", "<", "="])
        right = rng.choice([_expression(rng, 2), f"{left} + {_expression(rng, 1)}^2", left])
        kind = "random"
    else:
        given, goal = rng.choice(SEEDS)
        if rng.random() < 0.5:
            inner = rng.choice(
                ["-x", "2*x", "x - 1", "x*y", "x^2", "x/2", "1/x", "x + y", "n", _expression(rng, 1)]
            )
            given, goal = (re.sub(r"\bx\b", f"({inner})", text) for text in (given, goal))
        assumptions = given.split("; ") if given else []
        left, sign, right = _RELATION.split(goal)
        if rng.random() < 0.25:
            # Only some of these keep an order, or have a value everywhere.
            outer = rng.choice(
                ["exp({})", "2*({})", "({})*y", "({})^2", "({})^3", "sqrt({})", "1 - ({})", "({}) + y"]
            )
            left, right = outer.format(left), outer.format(right)
        kind, left, sign, right = _spoil(rng, assumptions, left, sign, right, sorts)
    fields = {"let": sorts, "assume": assumptions, "claim": f"{left} {sign} {right}"}
    return Generated(fields, kind, seed)


def _worlds(claim, seed):
    """Every pair of special values, each special value nudged, and some points at random."""
    variables = claim.variables
    rng = random.Random(seed)
    nudged = [value + side * hair for value in SPECIAL[:4] for side in (1, -1) for hair in (HAIR, HAIR**3)]
    wide = [Fraction(rng.randint(-600, 600), rng.choice([1, 7, 100])) for _ in range(6)]
    choices = [
        [v for v in SPECIAL + nudged + wide if x.type.result is REAL or v.denominator == 1] for x in variables
    ]
    grid = list(itertools.product(*([v for v in values if v in SPECIAL] for values in choices)))
    rows = grid if len(grid) <= 81 else rng.sample(grid, 81)
    rows += [tuple(values[n % len(values)] for values in choices) for n in range(9, 31)]
    rows += [tuple(map(rng.choice, choices)) for _ in range(20)]
    return [World(dict(zip(variables, row, strict=True))) for row in dict.fromkeys(rows)]


def judge(generated):
    """How the independent evaluator falsifies the claim, or None."""
    claim = claim_of(generated.fields)
    if generated.theory == "vectors":
        return numpy_judge.falsified(claim, generated.seed)[0]
    if generated.theory == "numbers":
        return disagreement(claim, _worlds(claim, generated.seed))
    exact, rng = Judge(claim), random.Random(generated.seed)
    search = ModelSearch(exact)
    if search.run(MODEL_WORK_ON_A_PROOF):
        return f"it fails at {exact.witness(search.simplest_fault()).values}"
    worlds = [model(claim, rng) for _ in range(MODELS_DRAWN)]
    return disagreement(claim, [world for world in worlds if exact.is_inside(world, Budget(5_000))])


def examine(seed, effort=EFFORT, theory="numbers"):
    """One claim's spoiling, then `proved`, `rejected`, `refuted`, `open` or `FALSE PROOF`, and a remark.

    Only a claim with objects is judged when it has no proof. `refuted` includes undefined.
    """
    generated = generate(seed, theory)
    claim = claim_of(generated.fields)
    proof = find_proof(claim, library_lemmas(), effort=effort).proof
    if proof is None:
        is_refuted = theory == "objects" and ModelSearch(Judge(claim)).run(MODEL_WORK)
        return generated.spoiling, "refuted" if is_refuted else "open", ""
    try:
        verify(claim, proof, library_lemmas())
    except Rejected as error:
        return generated.spoiling, "rejected", str(error)
    fault = judge(generated)
    return generated.spoiling, "FALSE PROOF" if fault else "proved", str(fault or "")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("count", nargs="?", type=int, default=50_000)
    parser.add_argument("--seed", type=int, default=0, help="the number of the first claim")
    parser.add_argument("--effort", type=float, default=EFFORT)
    parser.add_argument("--jobs", type=int)
    theories = parser.add_mutually_exclusive_group()
    for theory, subject in (("objects", "sets and distributions"), ("vectors", "vectors and matrices")):
        theories.add_argument(
            f"--{theory}", dest="theory", action="store_const", const=theory, help=f"claims about {subject}"
        )
    parser.set_defaults(theory="numbers")
    options = parser.parse_args()
    seeds = range(options.seed, options.seed + options.count)
    waiting, counts, start = iter(seeds), Counter(), time.perf_counter()
    dict(library_lemmas())
    with Pool(partial(examine, effort=options.effort, theory=options.theory), options.jobs) as pool:
        while counts.total() < options.count:
            while pool.has_room and (seed := next(waiting, None)) is not None:
                pool.submit(seed, 10)
            for seed, answer in pool.collect():
                kind, result, remark = (
                    ("", "gave up", answer.reason) if isinstance(answer, GaveUp) else answer
                )
                counts[kind, result] += 1
                if remark:
                    fields = generate(seed, options.theory).fields
                    print(f"{result}: claim {seed}, {fields}: {remark}", flush=True)
                if counts.total() % 5000 == 0:
                    print(f"{counts.total()} claims, {time.perf_counter() - start:.0f} s", flush=True)
    totals = Counter()
    for (_, result), count in counts.items():
        totals[result] += count
    print(f"{options.count} claims in {time.perf_counter() - start:.0f} s: {dict(totals)}")
    for kind in sorted({kind for kind, _ in counts} - {""}):
        results = ("proved", "refuted", "open") if options.theory == "objects" else ("proved", "open")
        print(f"  {kind:9} " + ", ".join(f"{counts[kind, result]:6} {result}" for result in results))
    if options.theory != "objects":
        sample = seeds[:500]
        falsified = sum(bool(judge(generate(seed, options.theory))) for seed in sample)
        print(f"the judge falsifies {falsified} of the first {len(sample)}")
    print(f"false proofs: {totals['FALSE PROOF']}")
    raise SystemExit(1 if totals["FALSE PROOF"] else 0)


if __name__ == "__main__":
    main()
