"""Judges a claim of `vector_claims` in floats, in sizes 1 to 5. It shares only the reader with pacsym.

Entries are small and plain, so sides that are very near count as equal.
"""

import math
import operator
from collections import defaultdict
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from pacsym.terms.logic import finite_range
from pacsym.terms.shapes import is_matrix, shape_of
from pacsym.terms.term import ONE, subterms

NEAR, STEP = 1e-6, 1e-5
WEIGHTS = np.outer([1 / 4, 3 / 4], [1 / 2, 1 / 2]).ravel()  # of two independent coins
SIGNS = {"<": {-1}, "<=": {-1, 0}, "=": {0}, "!=": {-1, 1}, ">=": {0, 1}, ">": {1}}
KINDS = ("any", "any", "sparse", "symmetric", "psd", "pd", "orthogonal", "diagonal", "skew")


class NoValue(Exception):
    pass


class Function(NamedTuple):
    """With its constants of strong convexity, smoothness and Lipschitz continuity."""

    at: Any
    mu: float
    L: float
    G: float


def sign(left, right=0.0):
    return 0 if abs(left - right) <= NEAR * (1 + abs(left) + abs(right)) else 1 if left > right else -1


def are_equal(A, B):
    return bool(np.abs(A - B).max() <= NEAR * (1 + np.abs(A).max() + np.abs(B).max()))


def given(condition, value):
    if not condition:
        raise NoValue
    return value


def nonzero(x):
    return given(abs(x) > 1e-9, x)


def determinant(A):
    return np.linalg.det(A) if np.linalg.matrix_rank(A) == len(A) else 0.0


def spectrum(A):
    return np.linalg.eigvalsh(given(are_equal(A, A.T), A))


def is_definite(A, least):
    return are_equal(A, A.T) and sign(spectrum(A)[0] / (1 + np.abs(A).max()) * 1e3) >= least


OPERATIONS = {
    **dict.fromkeys(("+", "plus"), operator.add),
    **dict.fromkeys(("-", "difference"), operator.sub),
    **dict.fromkeys(("*", "scale", "scale_right"), operator.mul),
    **dict.fromkeys(("/", "divide"), lambda x, y: x / nonzero(y)),
    **dict.fromkeys(("neg", "opposite"), operator.neg),
    **{op: lambda x, y, op=op: sign(x, y) in SIGNS[op] for op in SIGNS},
    **{"and": lambda *parts: all(parts), "not": operator.not_, "same": are_equal},
    **{"^": operator.pow, "abs": abs, "times": operator.matmul, "transpose": np.transpose},
    **{"trace": np.trace, "det": determinant, "outer": np.outer, "length": np.linalg.norm},
    "sqrt": lambda x: math.sqrt(max(given(sign(x) >= 0, x), 0)),
    "dot": lambda A, B: float((A * B).sum()),
    "zero": lambda rows, columns: np.zeros((int(rows), int(columns))),
    "identity": lambda size: np.eye(int(size)),
    "entry": lambda x, i: x[int(given(1 <= i <= len(x), i)) - 1, 0],
    "matrix_power": lambda A, count: np.linalg.matrix_power(A, int(count)),
    "inverse": lambda A: np.linalg.inv(given(determinant(A), A)),
    "one_norm": lambda x: np.abs(x).sum(),
    "max_norm": lambda x: np.abs(x).max(),
    "operator_norm": lambda A: np.linalg.norm(A, 2),
    "lambda_min": lambda A: spectrum(A)[0],
    "lambda_max": lambda A: spectrum(A)[-1],
    "symmetric": lambda A: are_equal(A, A.T),
    "psd": lambda A: is_definite(A, 0),
    "pd": lambda A: is_definite(A, 1),
}


class Example:
    """Values for a claim's variables, drawn so that they often meet its assumptions."""

    def __init__(self, claim, size, rng):
        self.size, self.rng, self.values = size, rng, {}
        self.spread, self.scale = rng.choice([1, 1, 2, 3]), rng.choice([1, 1, 1, 1 / 4])
        parts = list(subterms(*claim.assumptions, claim.goal))
        self.ops = {part.op for part in parts}
        asked = [part.op for part in subterms(*claim.assumptions) if part.op in KINDS]
        self.kinds = asked * 12 + ["orthogonal", "diagonal"] * 3 * ("same" in self.ops) + list(KINDS)
        self.has_a_frame, self.frame = rng.random() < 0.12, np.eye(size)[rng.permutation(size)]
        self.common = self._entries() if rng.random() < 0.12 else None
        self.function = self._function()
        self.values = {v: self._drawn(v) for v in claim.variables}
        for assumption in claim.assumptions:
            self._enforce(assumption, {})

    def _entries(self, columns=1):
        return self.rng.integers(-self.spread, self.spread + 1, (self.size, columns)).astype(float)

    def _vector(self):
        if self.common is not None and self.rng.random() < 0.9:  # many inequalities are tight only there
            return self.common
        kept = self.rng.random((self.size, 1)) < (0.3 if self.rng.random() < 0.3 else 1)
        return self._entries() * kept * self.scale

    def _matrix(self):
        M, rng, size = self._entries(self.size), self.rng, self.size
        thin = M[:, : rng.integers(1, size + 1)]
        return {
            "any": lambda: M,
            "sparse": lambda: M * (rng.random(M.shape) < 0.3),
            "symmetric": lambda: M + M.T,
            "skew": lambda: M - M.T + np.eye(size) * rng.integers(2),
            "psd": lambda: thin @ thin.T,
            "pd": lambda: thin @ thin.T + np.eye(size),
            "orthogonal": lambda: np.linalg.qr(M + 0.5 * np.eye(size))[0],
            "diagonal": lambda: np.diag(M[0]),
        }[self.kinds[rng.integers(len(self.kinds))]]()

    def _function(self):
        a, M = self._entries(), self._entries(self.size)
        Q = M @ M.T + np.eye(self.size) * self.rng.integers(2) if self.rng.random() < 0.8 else M + M.T
        roots, steep = np.linalg.eigvalsh(Q), np.linalg.norm(a)
        quadratic = Function(
            lambda v: (v.T @ (Q @ v / 2 + a)).item(), roots[0], np.abs(roots).max(), math.inf
        )
        options = [
            *[quadratic] * 3,
            Function(lambda v: (a.T @ v).item(), 0, 0, steep),
            Function(lambda v: np.logaddexp(0, (a.T @ v).item()), 0, steep**2 / 4, steep),
            Function(lambda v: math.sqrt(1 + (v.T @ v).item()), 0, 1, 1),
            Function(lambda v: math.cos(v[0, 0]), -1, 1, 1),
            *[Function(np.linalg.norm, 0, math.inf, 1)] * ("gradient" not in self.ops),
        ]
        return options[self.rng.integers(len(options))]

    def _drawn(self, v):
        rng = self.rng
        if v.name in ("mu", "L", "G") and abs(tight := getattr(self.function, v.name)) < math.inf:
            return float(round(tight, 9) + rng.choice([0, 0, 0, 0, 1, -1]))
        if v.parameters:
            return self.function if v.name == "f" else defaultdict(self._vector)
        if v.is_random:
            sides = [self._vector() for _ in range(4)]
            is_free = "independent_values" not in self.ops
            return [sides[k if is_free else k // 2 if v.name == "X" else k % 2] for k in range(4)]
        if not is_matrix(v):
            numbers = [-1, 0, 1, 2, 2, 3] if v.is_integer else [-2, -1, 0, 0.5, 0.5, 1, 1, 2, 5]
            return self.size if v.name == "d" else float(rng.choice(numbers))
        x = self._vector() if shape_of(v)[1] is ONE else self._matrix()
        if self.has_a_frame and v.name in "xyz" and shape_of(v)[1] is ONE:  # they are orthogonal
            return self.frame[:, ["xyz".index(v.name) % self.size]]
        return x / np.linalg.norm(x) if v.name == "u" and x.any() and rng.random() < 0.8 else x

    def _enforce(self, fact, bound):
        """Meets an equation whose left side is a variable or a member of a family."""
        if fact.op == "forall":
            low, high, body = finite_range(fact)
            for i in self._range(low, high, bound):
                self._enforce(body, {**bound, fact.args[0]: i})
        elif fact.op == "same" and fact.args[0].op == "var":
            self.values[fact.args[0]] = self.of(fact.args[1], bound)
        elif fact.op == "same" and fact.args[0].op == "call":
            family, index = fact.args[0].args
            self.values[family][self.of(index, bound)] = self.of(fact.args[1], bound)

    def _range(self, low, high, bound):
        return range(int(self.of(low, bound)), int(self.of(high, bound)) + 1)

    def _mean(self, quantity, bound):
        return sum(w * quantity({**bound, "outcome": k}) for k, w in enumerate(WEIGHTS))

    def of(self, term, bound):
        if term.op in OPERATIONS:
            return OPERATIONS[term.op](*[self.of(arg, bound) for arg in term.args])
        match term.op, term.args:
            case "num", _:
                return float(term.value)
            case "var", _:
                value = bound[term] if term in bound else self.values[term]
                return value[bound["outcome"]] if term.is_random else value
            case "call", (name, argument):
                family, index = self.values[name], self.of(argument, bound)
                return family.at(index) if isinstance(family, Function) else family[index]
            case "sum" | "matrix_sum" | "maximum" | "forall", (i, body, *limits):
                *limits, body = (*limits, body) if limits else finite_range(term)
                items = [self.of(body, {**bound, i: k}) for k in self._range(*limits, bound)]
                if term.op in ("maximum", "forall"):
                    return max(items) if term.op == "maximum" else all(items)
                zero = np.zeros([int(self.of(n, bound)) for n in shape_of(term)]) if is_matrix(term) else 0.0
                return reduce(operator.add, items, zero)
            case "E" | "matrix_mean", (X,):
                return self._mean(lambda there: self.of(X, there), bound)
            case "covariance", (X,):
                mean = self._mean(lambda there: self.of(X, there), bound)
                return self._mean(lambda there: np.outer(*[self.of(X, there) - mean] * 2), bound)
            case "independent_values", _:  # as they were drawn
                return True
            case "gradient" | "convex" | "strongly_convex" | "smooth" | "norm_lipschitz", (v, body, *rest):
                return self._of_a_function(term, lambda x: self.of(body, {**bound, v: x}), rest, bound)
        raise NotImplementedError(term.op)

    def _of_a_function(self, term, f, rest, bound):
        value = self.of(rest[0], bound) if rest else 0.0
        if term.op == "gradient":
            steps = STEP * np.eye(self.size)[:, :, None]
            return np.array([[f(value + step) - f(value - step)] for step in steps]) / (2 * STEP)
        if term.args[1].op == "call" and term.args[1].args[1] is term.args[0]:  # its constants are known
            known = self.function
            gap = {"smooth": value - known.L, "norm_lipschitz": value - known.G}.get(
                term.op, known.mu - value
            )
            return gap > -1e-8
        pairs = [(self._entries(), self._entries()) for _ in range(4)]
        return all(sign(f((x + y) / 2), (f(x) + f(y)) / 2) <= 0 for x, y in pairs)


def falsified(claim, seed, examples=60):
    """How an example goes against the claim, or None. Then how many met the assumptions."""
    rng, inside = np.random.default_rng(seed), 0
    for number in range(4 * examples):
        example = Example(claim, (1, 2, 3, 2, 3, 4, 5)[number % 7], rng)
        try:
            if not all(example.of(assumption, {}) for assumption in claim.assumptions):
                continue
        except NoValue:
            continue
        inside += 1
        try:
            fault = "" if example.of(claim.goal, {}) else "is false"
        except NoValue:
            fault = "has no value"
        if fault:
            values = {
                v.name: x.tolist() if isinstance(x, np.ndarray) else x for v, x in example.values.items()
            }
            return f"NumPy finds that it {fault} at {values}", inside
        if inside == examples:
            break
    return None, inside
