"""Finds exact multipliers, as formulas in the parameters.

Floats, at a few samples of the parameters, tell which facts and vectors are needed. Linear algebra on terms
then fixes most multipliers. Each that is left is fixed by the first simple equation that the samples allow.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations

from pacsym.kernel.ratios import ratio_of
from pacsym.prover.state.scope import negation
from pacsym.prover.state.search_state import SearchState, Stuck, or_stuck
from pacsym.prover.symbolic.algebra import atoms, by_degree, factors_of, tidy, total
from pacsym.prover.vectors.core.dependence import Form, Solution, combined
from pacsym.prover.vectors.gram import semidefinite
from pacsym.prover.vectors.gram.samples import samples, value_of
from pacsym.prover.vectors.gram.semidefinite import Row
from pacsym.prover.vectors.gram.system import Entry, System, form_of
from pacsym.terms.term import ONE, ZERO, Term, num, var

_SAMPLES = 3
_SMALL, _STRICT = 2e-3, 2e-3
_MAX_CHOICES = 70
_DENOMINATORS = (1, 4, 30, 1_000)


class Multipliers:
    def __init__(self, search: SearchState, system: System, doubted: Sequence[Term] = ()) -> None:
        """Each of the `doubted` inequalities is to fail at some sample."""
        self._search, self._system = search, system
        self._keys = system.usable(system.forms)
        if not {None, *[u for key in self._keys for u in system.forms[key]]} >= system.target.keys():
            raise Stuck
        stated = [fact.conclusion for fact in system.facts if fact.conclusion.op != "="]
        known = [each for each in stated if atoms(each) and set(atoms(each)) <= set(system.parameters)]
        used = {atom for key in self._keys for c in system.forms[key].values() for atom in atoms(c)}
        has_parameters = used or any(map(atoms, system.target.values()))
        self._samples = samples(system.parameters, known, _SAMPLES if has_parameters else 1)
        for formula in doubted:
            self._samples[:0] = samples(system.parameters, [*known, negation(formula)], 1)
        self._values: dict[tuple[Term, int], float] = {}

    def find(self) -> dict[Hashable, Term]:
        self._narrow()
        solution = Solution()
        for equation in self._system.equations(self._keys)[0]:
            solution = or_stuck(solution.given(equation, lambda key: not isinstance(key, Entry)))
        chosen: list[Form] = []
        while free := [key for key in self._keys if key not in solution.fixed]:
            solution = self._fix_one(solution, free, chosen)
        return {key: solution.fixed[key].get(None, ZERO) for key in self._keys}

    def _row(self, form: Form, sample: int) -> dict[Hashable, float]:
        for c in form.values():
            if (c, sample) not in self._values:
                try:
                    self._values[c, sample] = value_of(c, self._samples[sample])
                except (ZeroDivisionError, OverflowError):
                    raise Stuck from None
        return {key: self._values[c, sample] for key, c in form.items()}

    def _solved(
        self, keys: Sequence[Hashable], sample: int, chosen: Sequence[Form] = (), is_sparse: bool = False
    ) -> dict[Hashable, float] | None:
        system = self._system
        equations, rest = system.equations(keys)
        self._search.spend(1.5 + len(keys) ** 2 / 800)
        zero = [self._row(form, sample) for form in (*equations, *chosen)]
        facts = [key for key in keys if isinstance(key, int)]
        signed = [key for key in facts if not system.is_free(key)]
        nonnegative: list[Row] = [self._row({None: ZERO} | rest, sample)]
        nonnegative += [{key: 1.0} for key in signed]
        if system.goal.op == "<":
            margin = dict(nonnegative[0])
            for key in (key for key in signed if system.facts[key].conclusion.op == "<"):
                margin[key] = margin.get(key, 0) + 1
            nonnegative.append(margin | {None: margin[None] - _STRICT})
        matrices = list(self._matrices(keys))
        zero += [{key: 1} for matrix in matrices for row in matrix for key in row if key not in keys]
        costs: dict[Hashable, float] = {key: 1 + key / 1_000 for key in signed}
        costs |= {row[n]: 0.01 * (1 + row[n].block) for matrix in matrices for n, row in enumerate(matrix)}
        return semidefinite.solve(
            semidefinite.Program(zero, nonnegative, matrices), costs if is_sparse else None
        )

    @staticmethod
    def _matrices(keys: Sequence[Hashable]) -> Iterator[list[list[Entry]]]:
        diagonal = [key for key in keys if isinstance(key, Entry) and key.row == key.column]
        for block in dict.fromkeys(key.block for key in diagonal):
            rows = [key.row for key in diagonal if key.block == block]
            yield [[Entry(block, min(i, j), max(i, j)) for j in rows] for i in rows]

    def _is_possible(self, keys: Sequence[Hashable], chosen: Sequence[Form] = ()) -> bool:
        return all(self._solved(keys, n, chosen) is not None for n in range(len(self._samples)))

    def _narrow(self) -> None:
        """To as few facts and vectors as will do."""
        system, weights = self._system, dict.fromkeys(self._keys, 0.0)
        if self._solved(self._keys, 0) is None:
            raise Stuck
        for sample in range(len(self._samples)):
            for key, value in (self._solved(self._keys, sample, is_sparse=True) or {}).items():
                if key in weights:
                    weights[key] = max(weights[key], abs(value))
        is_signed = [key for key in self._keys if isinstance(key, int) or not system.is_free(key)]
        small = {key for key in is_signed if weights[key] < _SMALL}
        if self._is_possible(fewer := system.usable(key for key in self._keys if key not in small)):
            self._keys = fewer
        elif not self._is_possible(self._keys):
            raise Stuck
        for gone in sorted(is_signed, key=lambda key: (isinstance(key, Entry), weights[key])):
            if gone in self._keys and len(fewer := system.usable(k for k in self._keys if k != gone)):
                covered = {None, *[unknown for key in fewer for unknown in system.forms[key]]}
                if covered >= system.target.keys() and self._has_choice() and self._is_possible(fewer):
                    self._keys = fewer

    def _has_choice(self) -> bool:
        """Whether the equations leave any multiplier free."""
        import numpy

        rows = [self._row(form, 0) for form in self._system.equations(self._keys)[0]]
        table = [[row.get(key, 0) for key in self._keys] for row in rows]
        return not rows or bool(numpy.linalg.matrix_rank(table) < len(self._keys))

    def _fix_one(self, solution: Solution, free: Sequence[Hashable], chosen: list[Form]) -> Solution:
        tried: set[frozenset[tuple[Hashable, Term]]] = set()
        for form in map(solution.reduced, self._choices(solution, free, chosen)):
            unknowns = [key for key in form if key is not None]
            if unknowns and len(tried) < _MAX_CHOICES:
                form = combined([(1 / form[unknowns[0]], form)])
                if frozenset(form.items()) not in tried:
                    tried.add(frozenset(form.items()))
                    if self._is_possible(self._keys, [*chosen, form]):
                        chosen.append(form)
                        return or_stuck(solution.given(form))
        raise Stuck

    def _choices(
        self, solution: Solution, free: Sequence[Hashable], chosen: Sequence[Form]
    ) -> Iterator[Form]:
        """Equations that a simple proof is likely to meet, the likeliest first."""
        matrices = list(self._matrices(self._keys))
        yield self._system.equations(self._keys)[1]
        yield from ({key: ONE} for key in sorted(self._keys, key=self._system.is_free))
        for matrix in matrices:
            for i, j in combinations(range(len(matrix)), 2):
                for sign in (2, -2):  # The sum or the difference of the two vectors is not needed.
                    yield {matrix[i][i]: ONE, matrix[j][j]: ONE, matrix[i][j]: num(sign)}
        yield from (
            {one: ONE, other: num(-1)} for one, other in combinations(self._keys, 2) if isinstance(other, int)
        )
        for matrix in matrices:
            yield from _singular(solution, free, matrix)
        values = or_stuck(self._solved(self._keys, 0, chosen))
        scales = dict.fromkeys(
            [
                ONE,
                *self._system.target.values(),
                *[c for k in self._keys for c in self._system.forms[k].values()],
            ]
        )
        units = dict.fromkeys(tidy(c / num(ratio_of(c).scale)) ** k for c in scales for k in (1, -1))
        for most in _DENOMINATORS:
            for unit in map(tidy, units):
                size = Fraction(values[free[0]] / self._row({None: unit}, 0)[None]).limit_denominator(most)
                yield {free[0]: ONE, None: tidy(-num(size) * unit)}


def _singular(solution: Solution, free: Sequence[Hashable], matrix: list[list[Entry]]) -> Iterator[Form]:
    """Where a pivot of the matrix vanishes, or is at its best."""
    names = {key: var(f"%s{n}") for n, key in enumerate(free)}
    table = [
        [
            tidy(total(c * names.get(key, ONE) for key, c in solution.reduced({entry: ONE}).items()))
            for entry in row
        ]
        for row in matrix
    ]
    minors = [table[i][i] * table[j][j] - table[i][j] ** 2 for i, j in combinations(range(len(table)), 2)]
    pivots = [weight for weight, _ in squares_of(table)] if len(table) > 2 else []
    for factor, _ in (pair for each in (*minors, *pivots) for pair in factors_of(each)):
        slopes = [
            2 * parts[2] * s + parts.get(1, ZERO)
            for s in names.values()
            if max(parts := by_degree(factor, s)) == 2
        ]
        for candidate in (factor, *slopes):
            form = form_of(candidate, [atom for atom in atoms(candidate) if atom not in names.values()])
            keys: dict[Hashable, Hashable] = {
                None: None,
                **{((name, 1),): key for key, name in names.items()},
            }
            if form.keys() <= keys.keys():
                yield {keys[unknown]: c for unknown, c in form.items()}


def squares_of(matrix: Sequence[Sequence[Term]]) -> Iterator[tuple[Term, list[Term]]]:
    """A symmetric matrix as a sum of weights times outer squares of rows, as far as it has pivots."""
    while rows := [n for n, row in enumerate(matrix) if row[n] is not ZERO]:
        ratios = {n: [tidy(entry / matrix[n][n]) for entry in matrix[n]] for n in rows}
        best = min(
            rows, key=lambda n: (sum(k < 0 for c in ratios[n] for _, k in factors_of(c)), matrix[n][n].size)
        )
        yield matrix[best][best], ratios[best]
        matrix = [
            [tidy(entry - row[best] * c) for entry, c in zip(row, ratios[best], strict=True)]
            for row in matrix
        ]
