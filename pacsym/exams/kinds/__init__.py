"""The kinds of question, one a module."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pacsym.exams.exercise import Exercise
from pacsym.exams.kinds import (
    boosting,
    conjunction,
    constant,
    hypothesis,
    order,
    prove,
    radon,
    sample_size,
    strongest_bound,
    vc_dimension,
    wrong_step,
)
from pacsym.exams.material import Theorem
from pacsym.exams.text import Phrase


@dataclass(frozen=True)
class Kind:
    title: Phrase
    points: int
    from_theorems: Callable[[Sequence[Theorem], int], list[Exercise]] | None = None
    built_in: Callable[[int], list[Exercise]] | None = None


# A short exam takes the first ones.
KINDS = {
    "sample_size": Kind(
        Phrase("Sample size", "Taille d'échantillon"), 2, sample_size.exercises, sample_size.built_in
    ),
    "wrong_step": Kind(Phrase("Find the wrong step", "Trouvez l'étape fausse"), 2, wrong_step.exercises),
    "hypothesis": Kind(Phrase("The missing hypothesis", "L'hypothèse manquante"), 2, hypothesis.exercises),
    "strongest_bound": Kind(
        Phrase("The strongest bound", "La meilleure borne"), 2, strongest_bound.exercises
    ),
    "vc_dimension": Kind(Phrase("VC dimension", "VC-dimension"), 2, built_in=vc_dimension.built_in),
    "order": Kind(Phrase("Put in order", "Remettez dans l'ordre"), 1, order.exercises),
    "prove": Kind(Phrase("A proof", "Une démonstration"), 4, prove.exercises),
    "boosting": Kind(Phrase("Rounds of boosting", "Tours de boosting"), 2, built_in=boosting.built_in),
    "conjunction": Kind(
        Phrase("Learning a conjunction", "Apprentissage d'une conjonction"), 1, built_in=conjunction.built_in
    ),
    "constant": Kind(Phrase("The best constant", "La meilleure constante"), 2, constant.exercises),
    "radon": Kind(Phrase("A Radon partition", "Une partition de Radon"), 2, built_in=radon.built_in),
}
