"""Tries each axiom, definition and theorem on vectors in small models, and counts the edges that it meets.

What the rigorous evaluator cannot decide, such as an eigenvector, is left to mpmath.
"""

import random
from collections import Counter
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from pacsym.language.formulas import parse_claim
from pacsym.language.reader import library_lemmas
from pacsym.numeric.crosscheck import Evaluator
from pacsym.numeric.exact import Budget
from pacsym.numeric.mpmath_arithmetic import Meaningless, Unsure
from pacsym.numeric.points import Listed, Map, Matrix, in_order
from pacsym.refuter.judge import Judge, Status, goal_status
from pacsym.terms.claim import LIBRARY_PREFIX, Claim
from pacsym.terms.core import core
from pacsym.terms.logic import equal, quantifier_of
from pacsym.terms.operators import OPERATORS
from pacsym.terms.substitution import substitute
from pacsym.terms.term import ONE, TRUE, app, free_variables, subterms, type_term
from pacsym.terms.types import INT, REAL
from tests.numeric.axioms import ON_VECTORS, is_on_vectors
from tests.numeric.vector_models import model, value

ENOUGH = 20
SORTS = {
    **{"T": "type", "d": "int", "n": "int", "i": "int", "x": "vector(d)", "y": "vector(d)"},
    **{"A": "matrix(d, d)", "B": "matrix(d, d)", "M": "matrix(n, d)", "K": "set(vector(d))"},
    **{"f": "vector(d) -> real", "w": "T -> vector(d)", "D": "distribution(T)"},
    **{"X": "random vector(d)", "Y": "random vector(d)", "Z": "int -> random vector(d)"},
}
# The edges that an axiom's assumptions rule out.
EXCLUDED = {"inverse_def": {"A zero", "A singular"}}
THEOREMS = [
    name
    for name, lemma in library_lemmas().items()
    if is_on_vectors(lemma) and name.removeprefix(LIBRARY_PREFIX) not in ON_VECTORS
]


def edges_of(world):
    for variable, A in world.values.items():
        if isinstance(A, Matrix):
            table = np.array(A.table(), dtype=float)
            is_square = A.rows == A.columns and variable.type.sizes[1] is not ONE
            edges = {"zero": not A.entries, "of one entry": table.size == 1}
            edges["singular"] = is_square and np.linalg.matrix_rank(table) < A.rows
            edges["with a repeated eigenvalue"] = (
                is_square and (table == table.T).all() and (np.diff(np.linalg.eigvalsh(table)) < 1e-9).any()
            )
            yield from (f"{variable.name} {edge}" for edge, holds in edges.items() if holds)


def numerically(formula, world):
    """Sides that agree to some forty digits count as equal."""
    try:
        holds = Evaluator(world).holds(formula, probing=True)
    except Meaningless:
        return Status.UNDEFINED
    except Unsure:
        return Status.UNDECIDED
    return Status.FAILS if holds is False else Status.HOLDS


def status_in(claim, world):
    """The worse of the two evaluators' findings."""
    if not Judge(claim).is_inside(world, Budget(20_000)):
        return Status.OUTSIDE
    found = {goal_status(claim.goal, world, Budget(20_000)), numerically(claim.goal, world)}
    return next(s for s in (Status.FAILS, Status.UNDEFINED, Status.HOLDS, Status.UNDECIDED) if s in found)


def try_out(claim, attempts=400, enough=ENOUGH):
    """How many models bore the claim out, the edges that none did, and the first that went against it."""
    chooser, seen, borne_out, count = random.Random(0), set(), set(), 0
    for attempt in range(attempts):
        world = model(claim, chooser)
        seen |= (edges := set(edges_of(world)))
        if count >= enough and edges <= borne_out:
            continue
        if (status := status_in(claim, world)) in (Status.FAILS, Status.UNDEFINED):
            return count, set(), world
        if status is Status.HOLDS:
            borne_out, count = borne_out | edges, count + 1
        if count >= enough and attempt >= (40 if seen <= borne_out else 120):
            break
    return count, seen - borne_out, None


@pytest.mark.parametrize("name", ON_VECTORS)
def test_axiom(name):
    count, edges_missed, counterexample = try_out(ON_VECTORS[name])
    assert (counterexample, edges_missed) == (None, EXCLUDED.get(name, set()))
    assert count >= ENOUGH


def test_no_small_model_goes_against_a_theorem_of_the_library():
    found = {name: try_out(library_lemmas()[name], attempts=8, enough=8)[2] for name in THEOREMS}
    assert {name: world for name, world in found.items() if world} == {}


@pytest.mark.parametrize(
    ("goal", "assumptions"),
    [
        ("0 < dot(A, A)", []),
        ("det(identity(d) + outer(x, y)) = 1 + dot(x, x)", []),
        ("inverse(A)*A = identity(d)", ["A != 0"]),
        ("exists z : vector(d), z != 0 and A*z = 0 and z = x", ["det(A) = 0", "x = 0"]),
        ("eigenvalue(A, 1) < eigenvalue(A, d)", ["symmetric(A)", "d > 1"]),
        ("A*eigenvector(A, 1) = lambda_max(A)*eigenvector(A, 1)", ["symmetric(A)"]),
        ("identity(d) = sum(outer(eigenvector(A, i), eigenvector(A, 1)), i, 1, d)", ["symmetric(A)"]),
        ("is_subgradient(f, x, subgradient(f, y))", ["convex(f)"]),
        ("is_subgradient(f, x, grad(f, x))", []),
        ("project(x, K) in K", ["closed(K)", "nonempty(K)"]),
        ("forall z in K: norm(x - project(x, K)) >= norm(x - z)", ["convex(K)", "closed(K)", "nonempty(K)"]),
    ],
)
def test_a_wrong_axiom_is_caught(goal, assumptions):
    assert try_out(parse_claim(goal, assumptions, SORTS))[2] is not None


USES = {
    "length": "frobenius(M) > 0",
    "one_norm": "norm(x, 1) > 0",
    "max_norm": "norm(x, oo) > 0",
    "operator_norm": "norm(M) > 0",
    "psd": "psd(A)",
    "pd": "pd(A)",
    "has_matrix_mean": "has_mean(X)",
    "has_matrix_mean_over": "has_mean(w(t), t, D)",
    "independent_matrices": "independent(Z(j), j, 1, 2)",
    "independent_values": "independent(X, Y)",
    "mu_convex": "strongly_convex(f, mu)",
    "norm_lipschitz": "lipschitz(f, G)",
    "differentiable": "differentiable(f)",
    "smooth": "smooth(f, L)",
    "convex_set": "convex(K)",
    "closed": "closed(K)",
}


def test_each_definition_is_tried():
    in_test_confidence = {"kl_inverse", "binomial_cdf", "clopper_pearson_upper"}
    assert set(USES) | in_test_confidence == {
        name for name, operator in OPERATORS.items() if operator.definition
    }


def telling_apart(type, world):
    """A map that keeps apart all the values that the random vectors take."""
    if type.parts[0] is INT:
        return Map({}, telling_apart(type.parts[1], world))
    settings = [x for outcome in world.outcomes for x in outcome.values.values()]
    points = [y for x in settings for y in (x.entries.values() if isinstance(x, Map) else [x])]
    return Map({(point,): k for k, point in enumerate(dict.fromkeys(points), 1)}, 0)


def likely_to_fail(type, world, chooser):
    if type.name == "map":
        return telling_apart(type, world)
    members = [x for K in world.values.values() if isinstance(K, Listed) for x in in_order(K.members)]
    if type.name == "matrix" and members and isinstance(members[0], Matrix):
        return chooser.choice(members)
    return Fraction(1, 3) if type is REAL else value(type, world.values, chooser)


def status_of_definition(meaning, world, chooser):
    """Where it cannot be decided, that of a few of its instances."""
    if (status := goal_status(meaning, world, Budget(1_500))) is not Status.UNDECIDED:
        return status
    opened = Judge(Claim((), meaning)).opened
    for _ in range(8):
        chosen = {
            v: likely_to_fail(v.type, world, chooser) for v in free_variables(opened) if v not in meaning.free
        }
        instance = replace(world, values=world.values | chosen)
        if (status := status_in(Claim((), opened), instance)) is not Status.HOLDS:
            break
    return status


@pytest.mark.parametrize("name", USES)
def test_an_operator_agrees_with_its_definition(name):
    claim, chooser, seen = parse_claim(USES[name], [], SORTS), random.Random(0), Counter()
    use = next(term for term in subterms(core(claim.goal)) if term.op == name)
    meaning = OPERATORS[name].definition(*use.args)
    if not use.is_formula:
        use, meaning = TRUE, equal(use, meaning)
    if name == "differentiable":  # the gradient is the map that is said to exist
        (z, body), (G, claimed) = use.args, quantifier_of(meaning)[1::2]
        gradient = app("map", z, app("gradient", z, body, z), type_term(z.type))
        meaning = app("and", use, substitute(claimed, {G: gradient}))
    for _ in range(30):
        world = model(claim, chooser)
        seen[goal_status(use, world, Budget()), status_of_definition(meaning, world, chooser)] += 1
    assert seen[Status.HOLDS, Status.HOLDS] > 0
    assert not seen[Status.HOLDS, Status.FAILS] + seen[Status.HOLDS, Status.UNDEFINED]
    assert seen[Status.FAILS, Status.HOLDS] <= seen[Status.FAILS, Status.FAILS] // 10  # instances may miss
