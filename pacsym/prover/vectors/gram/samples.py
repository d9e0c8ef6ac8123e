"""Values for the parameters of a goal, in general position, that meet what is assumed of them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import prod
from random import Random

from pacsym.kernel.ratios import ratio_of
from pacsym.prover.symbolic.algebra import atoms, gap
from pacsym.terms.term import Term

Sample = Mapping[Term, float]
_TRIES = 150
_MARGIN = 0.04  # so that no sample is near an edge, where floats could not tell


def value_of(term: Term, sample: Sample) -> float:
    ratio = ratio_of(term)
    factors = (
        sum(c * prod(sample[atom] ** k for atom, k in monomial) for monomial, c in polynomial) ** exponent
        for polynomial, exponent in ratio.powers.items()
    )
    return float(ratio.scale) * prod(factors)


def _draw(atom: Term, random: Random, attempt: int) -> float:
    if atom.is_integer:
        return float(random.randint(2, 5) if attempt < _TRIES // 2 else random.randint(-3, 9))
    size = 2 ** random.uniform(-1.3, 1.3) * (1 if attempt < _TRIES // 4 else 2 ** random.uniform(-2, 2))
    return -size if attempt > _TRIES // 2 and random.random() < 0.3 else size


def _fails(relation: Term, sample: Sample, margin: float) -> bool:
    try:
        return value_of(gap(relation), sample) < margin
    except ZeroDivisionError:
        return True


def samples(parameters: Sequence[Term], inequalities: Sequence[Term], count: int) -> list[Sample]:
    """Each is mended, one parameter at a time. An inequality that none meets is given up."""
    random, found = Random(0), []
    for _ in range(count):
        sample = {atom: _draw(atom, random, 0) for atom in parameters}
        failing = [each for each in inequalities if _fails(each, sample, _MARGIN)]
        for attempt in range(_TRIES):
            if not failing:
                break
            atom = random.choice(atoms(random.choice(failing)))
            changed = sample | {atom: _draw(atom, random, attempt)}
            others = [each for each in inequalities if _fails(each, changed, _MARGIN)]
            if len(others) <= len(failing):
                sample, failing = changed, others
        found.append(sample)
    return list(found)
