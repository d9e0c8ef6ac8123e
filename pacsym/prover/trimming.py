"""Drops the premises that a finished proof's leaves do not need, so that it lists only what it rests on."""

from __future__ import annotations

import re

from pacsym.kernel import Proof
from pacsym.prover.facts.leaves import LINEAR_SOLVER, SOLVER_UNITS, decide_linear

_WORK = 60 * SOLVER_UNITS


def _needed(leaf: Proof) -> tuple[Proof, ...]:
    if len(leaf.premises) < 2 or leaf.name != "linear":
        return leaf.premises
    text = LINEAR_SOLVER.translate([p.conclusion for p in leaf.premises], leaf.conclusion, named=True)
    answer = LINEAR_SOLVER.run(f"{text}(check-sat)(get-unsat-core)", _WORK)
    if not answer.startswith("unsat"):
        return leaf.premises
    core = tuple(leaf.premises[n] for n in sorted(map(int, re.findall(r"p(\d+)", answer))))
    # A premise outside the core may still be what made the kernel state a product's sign.
    enough = (
        len(core) == len(leaf.premises)
        or decide_linear(tuple(p.conclusion for p in core), leaf.conclusion, _WORK) == "unsat"
    )
    return core if enough else leaf.premises


def trim(proof: Proof, candidates: set[Proof]) -> Proof:
    kept: dict[Proof, tuple[Proof, ...]] = {}
    pending = [proof]
    while pending:
        step = pending.pop()
        if step not in kept:
            kept[step] = _needed(step) if step in candidates else step.premises
            pending += kept[step]
    rebuilt: dict[Proof, Proof] = {}
    for step in proof.inferences():
        if step in kept:
            premises = tuple(rebuilt[premise] for premise in kept[step])
            rebuilt[step] = Proof(step.rule, step.conclusion, premises, step.terms, step.name)
    return rebuilt[proof]
