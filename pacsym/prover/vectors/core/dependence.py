"""Linear equations whose coefficients are terms. Nothing here is proved."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence

from flint import nmod_mat

from pacsym.prover.symbolic.algebra import constant, tidy
from pacsym.prover.symbolic.matching import PRIME, fingerprint
from pacsym.prover.vectors.core.words import coefficients
from pacsym.terms.term import ONE, ZERO, Term

Form = dict[Hashable, Term]  # the coefficient of each unknown; that of None is the constant term


def combined(parts: Iterable[tuple[Term, Mapping[Hashable, Term]]]) -> Form:
    """A sum of multiples of forms."""
    total: Form = {}
    for weight, form in parts:
        for key, value in form.items():
            total[key] = total[key] + weight * value if key in total else weight * value
    return {key: neat for key, value in total.items() if (neat := tidy(value)) is not ZERO}


class Solution:
    """Of the equations so far: each unknown that they fix, as a form in the others."""

    def __init__(self, fixed: Mapping[Hashable, Form] | None = None) -> None:
        self.fixed = dict(fixed or {})

    def reduced(self, form: Form) -> Form:
        if self.fixed.keys().isdisjoint(form):
            return form
        return combined((value, self.fixed.get(key, {key: ONE})) for key, value in form.items())

    def given(self, equation: Form, rank: Callable[[Hashable], int] = lambda _: 0) -> Solution | None:
        """Once this form is zero too. None if it cannot be. An unknown of low rank is the first to go."""
        form = self.reduced(equation)
        unknowns = [key for key in form if key is not None]
        if not unknowns:
            return None if form else self
        pivot = min(unknowns, key=lambda key: (constant(form[key]) is None, rank(key), form[key].size))
        value = combined([(-1 / form[pivot], {key: c for key, c in form.items() if key != pivot})])
        step = Solution({pivot: value})
        return Solution({key: step.reduced(old) for key, old in self.fixed.items()} | step.fixed)


def _rank(matrices: Sequence[Term]) -> int:
    rows = list(map(coefficients, matrices))
    words = dict.fromkeys(word for row in rows for word in row)
    table = [[fingerprint(row.get(word, ZERO)) for word in words] for row in rows]
    return int(nmod_mat(table, PRIME).rank()) if words else 0


def weights(target: Form, parts: Sequence[Form]) -> list[Term] | None:
    """One way to write the target as a sum of multiples of the parts."""
    solution: Solution | None = Solution()
    for key in dict.fromkeys(key for form in (*parts, target) for key in form):
        equation: Form = {n: part[key] for n, part in enumerate(parts) if key in part}
        equation |= {None: tidy(-target[key])} if key in target else {}
        solution = solution and solution.given(equation)
    return [solution.fixed.get(n, {}).get(None, ZERO) for n in range(len(parts))] if solution else None


def multiples(target: Term, parts: Sequence[Term]) -> list[Term] | None:
    """The one way to write a matrix as a sum of multiples of the parts, none of them by zero."""
    words = {word for part in parts for word in coefficients(part)}
    if not words.issuperset(coefficients(target)) or {_rank([target, *parts]), _rank(parts)} != {len(parts)}:
        return None
    forms: list[Form] = [dict(coefficients(matrix).items()) for matrix in (target, *parts)]
    found = weights(forms[0], forms[1:])
    return None if found is None or ZERO in found else found
