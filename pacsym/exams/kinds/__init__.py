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
from pacsym.exams.material.theorems import ExamTheorem
from pacsym.exams.text import Phrase


@dataclass(frozen=True)
class QuestionKind:
    title: Phrase
    points: int
    from_theorems: Callable[[Sequence[ExamTheorem], int], list[Exercise]] | None = None
    built_in: Callable[[int], list[Exercise]] | None = None


# A short exam takes the first ones.
KINDS = {
    "sample_size": QuestionKind(
        Phrase("Sample size", "Taille d'échantillon"), 2, sample_size.exercises, sample_size.built_in
    ),
    "wrong_step": QuestionKind(
        Phrase("Find the wrong step", "Trouvez l'étape fausse"), 2, wrong_step.exercises
    ),
    "hypothesis": QuestionKind(
        Phrase("The missing hypothesis", "L'hypothèse manquante"), 2, hypothesis.exercises
    ),
    "strongest_bound": QuestionKind(
        Phrase("The strongest bound", "La meilleure borne"), 2, strongest_bound.exercises
    ),
    "vc_dimension": QuestionKind(Phrase("VC dimension", "VC-dimension"), 2, built_in=vc_dimension.built_in),
    "order": QuestionKind(Phrase("Put in order", "Remettez dans l'ordre"), 1, order.exercises),
    "prove": QuestionKind(Phrase("A proof", "Une démonstration"), 4, prove.exercises),
    "boosting": QuestionKind(
        Phrase("Rounds of boosting", "Tours de boosting"), 2, built_in=boosting.built_in
    ),
    "conjunction": QuestionKind(
        Phrase("Learning a conjunction", "Apprentissage d'une conjonction"), 1, built_in=conjunction.built_in
    ),
    "constant": QuestionKind(Phrase("The best constant", "La meilleure constante"), 2, constant.exercises),
    "radon": QuestionKind(Phrase("A Radon partition", "Une partition de Radon"), 2, built_in=radon.built_in),
}
