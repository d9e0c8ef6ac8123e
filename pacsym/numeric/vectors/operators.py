"""The value of each core operator on vectors and matrices, with the domain that its record gives."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import lru_cache, reduce
from typing import TYPE_CHECKING, Any

from pacsym.numeric import values
from pacsym.numeric.exact import are_independent
from pacsym.numeric.grids import LINEAR_OPERATORS, NUMBERS, Grid, identity, length
from pacsym.numeric.objects import Atoms, shape_in, size_in, to_datum
from pacsym.numeric.values import NoValue, OutOfReach, Value
from pacsym.numeric.vectors import functions, regions, spectra
from pacsym.terms.substitution import alpha_normal
from pacsym.terms.term import Term
from pacsym.terms.types import Type

if TYPE_CHECKING:
    from pacsym.numeric.models import ModelScope

_OF_ONE_MATRIX: dict[str, Callable[[Grid], Any]] = {
    "det": spectra.determinant,
    "inverse": spectra.inverse,
    "operator_norm": spectra.operator_norm,
    "psd": spectra.is_definite,
    "pd": lambda A: spectra.is_definite(A, is_strict=True),
}
MATRIX_OPERATORS = frozenset(
    {
        *LINEAR_OPERATORS,
        *_OF_ONE_MATRIX,
        *functions.PROPERTIES,
        *("zero", "identity", "unit", "length", "one_norm", "max_norm", "eigenvalue", "eigenvector"),
        *("matrix_sum", "matrix_sum_over", "matrix_mean", "matrix_mean_over"),
        *("has_matrix_mean", "has_matrix_mean_over", "independent_matrices", "independent_values"),
        *("lambda", "gradient", "subgradient", "convex_set", "closed", "project"),
    }
)


def mentions_matrices(type: Type) -> bool:
    return type.name == "matrix" or any(map(mentions_matrices, type.parts))


@lru_cache(maxsize=20_000)
def has_matrices(term: Term) -> bool:
    return mentions_matrices(term.type) or any(map(has_matrices, term.args))


def matrix_value(scope: ModelScope, term: Term) -> Any:
    """Or the truth of a formula."""
    if term.op in LINEAR_OPERATORS:
        operands = [scope.value(arg) for arg in term.args]
        count = len(operands[-1].entries)
        scope.job.spend(1 + (count * min(operands[0].rows, count) if term.op == "times" else count) // 2)
        return getattr(NUMBERS, term.op)(*operands)
    if term.op in functions.PROPERTIES:
        return functions.has_property(scope, term)
    match term.op, term.args:
        case "zero", _:
            return Grid(*shape_in(term.type, scope), {})
        case "identity", (size,):
            return identity(size_in(size, scope))
        case "unit", (index, size):
            return Grid(size_in(size, scope), 1, {(_index(scope, index, size), 0): values.ONE})
        case "length", (A,):
            scope.job.spend(4)
            return length(scope.value(A))
        case "one_norm" | "max_norm", (x,):
            sizes = map(values.absolute, scope.value(x).entries.values())
            return reduce(values.add if term.op == "one_norm" else values.larger, sizes, values.ZERO)
        case op, (A,) if op in _OF_ONE_MATRIX:
            return _OF_ONE_MATRIX[op](_paid_for(scope, A))
        case "eigenvalue" | "eigenvector", (A, index):
            matrix, position = _paid_for(scope, A), _index(scope, index, A.type.value.sizes[0])
            if not spectra.is_symmetric(matrix):
                raise NoValue
            if term.op == "eigenvalue":  # which eigenvector is meant, nothing says
                return spectra.eigenvalue(matrix, position)
        case "lambda", (z, body):
            return functions.expanded(scope, z, body)
        case "gradient" | "subgradient", _:
            return functions.gradient(scope, term)
        case "convex_set" | "closed", _:
            return regions.has_shape(scope, term)
        case "project", _:
            return regions.projection(scope, term)
        case _:
            return _over_many(scope, term)
    raise OutOfReach


def are_equal(scope: ModelScope, left: Term, right: Term) -> bool | None:
    difference = NUMBERS.minus(scope.value(left), scope.value(right))
    scope.job.spend(len(difference.entries))
    found = spectra.is_zero(difference)
    return True if found is None and alpha_normal(left) is alpha_normal(right) else found


def _paid_for(scope: ModelScope, term: Term) -> Grid:
    A: Grid = scope.value(term)
    scope.job.spend(4 + len(A.entries) * min(A.rows, len(A.entries)))
    return A


def _index(scope: ModelScope, index: Term, size: Term) -> int:
    """Counted from 0."""
    last = size_in(size, scope)
    if not 1 <= (found := values.whole(scope.number(index))) <= last:
        raise NoValue
    return found - 1


def _over_many(scope: ModelScope, term: Term) -> Any:
    def total(parts: Iterable[Grid]) -> Grid:
        result = Grid(*shape_in(term.type, scope), {})
        for part in parts:
            result = NUMBERS.plus(result, part)
            scope.job.spend(1 + len(result.entries) // 2)
        return result

    def mean(weights: Iterable[Value], parts: Iterable[Grid]) -> Grid:
        return total(map(NUMBERS.scale, weights, parts))

    match term.op, term.args:
        case "matrix_sum", (index, body, low, high):
            return total(there.value(body) for there in scope.along(index, low, high))
        case "matrix_sum_over", (x, body, collection):
            return total(scope.at(x, body, scope.finite(collection)))
        case "matrix_mean", (X,):
            weights, scopes = zip(*scope.outcomes(), strict=True)
            return mean(map(values.from_fraction, weights), [there.value(X) for there in scopes])
        case "matrix_mean_over", (z, body, D) if isinstance(law := scope.value(D), Atoms):
            return mean(law.weights, scope.at(z, body, law.points))
        case "has_matrix_mean" | "has_matrix_mean_over", _:
            return bool(scope.value(Term(term.op.removeprefix("has_"), term.args)))
        case "independent_matrices", (index, body, low, high):
            return are_independent(
                (weight, tuple(to_datum(at.value(body)) for at in there.along(index, low, high)))
                for weight, there in scope.outcomes()
            )
        case "independent_values", pair:
            return are_independent(
                (weight, tuple(to_datum(there.value(X)) for X in pair)) for weight, there in scope.outcomes()
            )
    raise OutOfReach
