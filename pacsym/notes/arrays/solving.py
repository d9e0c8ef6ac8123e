"""Looks for kinds of the letters under which all formulas of a display have shapes that fit.

Each letter starts as a number, unless the text says otherwise, and becomes an array where a place needs one.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from pacsym.notes.arrays.arithmetic import Shaped
from pacsym.notes.arrays.guesses import exposed, is_capital, letters_of, likeliest_array, used_as_numbers
from pacsym.notes.arrays.operators import Operators
from pacsym.notes.arrays.sizes import COLUMN, MATRIX, NUMBER, Clash, Firmness, Kind, Revise, Sizes
from pacsym.notes.formulas.marks import Mark, mark_of
from pacsym.terms.term import Term, subterms
from pacsym.terms.types import IllTyped

_MAX_PASSES = 1_500  # over the formulas of one display
_MAX_MENDS = 12
_MATRICES_BY_CUSTOM = ("A", "Q", "W", "Sigma")
Kinds = dict[Term, Kind]


@dataclass(frozen=True)
class Evidence:
    """What the text and the typography say of the letters."""

    kinds: Mapping[Term, Kind]
    identities: Mapping[Term, Term | None]
    varying: Mapping[str, Collection[Term]]
    polymorphic: Collection[Term]  # the functions whose arguments may have another shape at each use
    numbers: Collection[Term]  # said to be numbers, though a parameter or a constant may still be a vector
    by_looks: Collection[Term]  # the named quantities that hold an array, and so may be one


@dataclass(frozen=True)
class Misfit:
    cause: str
    is_declared: bool  # the text gives the shape of each array in it


@dataclass
class Typing:
    operators: Operators
    terms: dict[Term, Term]
    misfits: dict[Term, Misfit]


@dataclass
class _Solver:
    evidence: Evidence
    letters: frozenset[Term]
    numbers: set[Term]
    passes: int = 0
    shaped: list[Shaped] = field(default_factory=list)  # by the last pass
    accepted: list[Term] = field(default_factory=list)
    misfits: dict[Term, Misfit] = field(default_factory=dict)

    def start(self, kinds: Kinds) -> Operators:
        arrays = {letter for letter, kind in kinds.items() if kind.is_array}
        marks = set(filter(mark_of, self.letters))
        has_matrices = any(kind.is_wide for kind in kinds.values()) or Mark.TRANSPOSE in map(mark_of, marks)
        identities = self.evidence.identities if has_matrices else {}
        sizes = Sizes(kinds, [letter.name for letter in self.letters])
        known = kinds | dict.fromkeys(identities, replace(MATRIX, firmness=Firmness.FIXED))
        active = {*arrays, *marks, *identities}
        active |= {letter for letter in self.letters if letter.parameters and arrays}
        return Operators(
            known, sizes, self.numbers, identities=identities, active=active, varying=self.evidence.varying
        )

    def settle(self, formulas: Sequence[Term], kinds: Kinds) -> tuple[Kinds, Operators]:
        """Raises Clash."""
        while True:
            self.passes += 1
            if self.passes > _MAX_PASSES:
                raise Clash("cannot tell which of its letters are vectors or matrices; declare them")
            operators = self.start(kinds)
            try:
                self.shaped = list(map(operators.shaped, formulas))
            except Revise as revision:
                kinds = kinds | dict(revision.kinds)
                continue
            if not operators.wishes:
                return kinds, operators
            kinds = kinds | dict([next(iter(operators.wishes.items()))])

    def mends(self, formula: Term, clash: Clash, kinds: Kinds) -> Iterator[Kinds]:
        """One guess is changed, or the named quantities take the shapes that their places need."""
        near = letters_of(clash.part or formula)
        if quantities := kinds.keys() & letters_of(formula).intersection(self.evidence.by_looks):
            yield kinds | {v: replace(kinds[v], firmness=Firmness.GUESSED) for v in quantities}
        letters = sorted(
            letters_of(formula), key=lambda v: (v not in near, not is_capital(v), v.name, v.digest)
        )
        for letter in (v for v in letters if not mark_of(v) and v not in self.evidence.identities):
            kind = kinds.get(letter)
            if likeliest_array(letter, {}, ()) is None or (kind and kind.firmness is Firmness.FIXED):
                continue
            is_guess = kind is None or (kind.is_array and kind.firmness is Firmness.GUESSED)
            if is_guess and letter.name not in _MATRICES_BY_CUSTOM:
                yield kinds | {letter: NUMBER}
            said = self.evidence.kinds.get(letter)
            if letter in near and (
                said is None or (said.firmness is Firmness.GUESSED and is_capital(letter))
            ):
                yield kinds | {letter: COLUMN if kind is None and not is_capital(letter) else MATRIX}

    def keeps_order(self, formula: Term, kinds: Kinds) -> bool:
        """Quantities that may be matrices are read as numbers only where none multiplies another."""
        numbers = {v for v in self.evidence.by_looks if v in kinds and not kinds[v].is_array}
        factors = [
            part.args if part.op == "*" else part.args[:1]
            for part in subterms(formula)
            if part.op in ("*", "^")
        ]
        return all(any(numbers.isdisjoint(exposed(factor)) for factor in each) for each in factors)

    def with_formula(self, accepted: Sequence[Term], formula: Term, kinds: Kinds) -> Kinds | Misfit:
        try:
            return self.settle([*accepted, formula], kinds)[0]
        except Clash as clash:
            for _, mended in zip(range(_MAX_MENDS), self.mends(formula, clash, kinds), strict=False):
                with suppress(Clash):
                    found, operators = self.settle([*accepted, formula], mended)
                    # What holds of absolute values need not hold of norms.
                    is_flattened = any(mended.get(v) != kinds.get(v) for v in operators.flattened)
                    if not is_flattened and self.keeps_order(formula, found):
                        return found
            letters = [v for v in letters_of(clash.part or formula) if not mark_of(v) and not v.is_integer]
            said = [self.evidence.kinds.get(v) for v in letters if v not in self.evidence.identities]
            is_declared = all(kind and kind.is_declared for kind in said) and any(
                k and k.is_array for k in said
            )
            return Misfit(clash.cause, is_declared)

    def accept(self, formulas: Sequence[Term], kinds: Kinds) -> Kinds:
        with suppress(Clash):
            kinds = self.settle([*self.accepted, *formulas], kinds)[0]
            self.accepted += formulas
            return kinds
        for formula in formulas:
            found = self.with_formula(self.accepted, formula, kinds)
            if isinstance(found, Misfit):
                self.misfits[formula] = found
            else:
                kinds, self.accepted = found, [*self.accepted, formula]
        return kinds

    def with_like_arguments(self, formulas: Sequence[Term], kinds: Kinds) -> Operators:
        """Beside `f(x)` of a vector, the `y` of `f(y)` is one too."""
        tried: set[Term] = set()
        while True:
            kinds, operators = self.settle(formulas, kinds)
            wanted: Kinds = {}
            for (head, _), parts in operators.arguments.items():
                arrays = [part for part in parts if not part.shape.is_number]
                for part in parts if arrays and head not in self.evidence.polymorphic else ():
                    if part.shape.kind == arrays[0].shape.kind:
                        operators.fits(*zip(part.shape, arrays[0].shape, strict=True))
                    elif (letter := operators.undecided(part)) and letter not in tried:
                        wanted[letter] = arrays[0].shape.kind
            if not wanted or self.passes > _MAX_PASSES - 3 * len(self.letters):
                return operators
            tried.add(letter := next(iter(wanted)))
            with suppress(Clash):
                kinds = self.settle(formulas, kinds | {letter: wanted[letter]})[0]


def typed(steps: Sequence[Term], others: Sequence[Term], evidence: Evidence) -> Typing:
    """Where two formulas cannot both have shapes, the earlier one does. The `others` narrow no step."""
    letters = frozenset[Term]().union(*map(letters_of, (*steps, *others)))
    solver = _Solver(evidence, letters, used_as_numbers([*steps, *others]).union(evidence.numbers))
    kinds = solver.accept(
        steps, {letter: kind for letter, kind in evidence.kinds.items() if letter in letters}
    )
    own = frozenset[Term]().union(*map(letters_of, solver.accepted))
    kinds |= {
        v: replace(kind, firmness=Firmness.FIXED) for v, kind in kinds.items() if v in own and kind.is_array
    }
    kinds = solver.accept(others, kinds)
    solver.passes = 0
    operators, terms = solver.with_like_arguments(solver.accepted, kinds), {}
    for part in solver.shaped:
        try:
            terms[part.source] = part.build()
        except IllTyped as error:
            solver.misfits[part.source] = Misfit(str(error), False)
    return Typing(operators, terms, solver.misfits)
