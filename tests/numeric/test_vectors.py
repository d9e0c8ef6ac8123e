"""The rigorous evaluator on vectors and matrices, and its agreement with the cross-check."""

import random
from collections import Counter

import pytest

from pacsym.checker.claims_file import claim_of
from pacsym.language.formulas import parse_formula
from pacsym.numeric.exact import Budget
from pacsym.numeric.grants import grants_hold
from pacsym.numeric.points import World
from pacsym.refuter.judge import Status, goal_status
from pacsym.sampling.draws import sample
from pacsym.terms.core import core
from pacsym.terms.domains import definedness
from pacsym.terms.term import subterms
from tests.benchmarks import vector_claims
from tests.numeric.second_opinion import second_opinion
from tests.numeric.vector_models import model

HUBER = "map(max(0, z[1])^2 - max(0, z[1] - 1)^2, z, vector(2))"
CUBIC = "[[1, 1, 0], [1, 0, 1], [0, 1, 3]]"  # its characteristic polynomial does not factor
LARGE = "(2*identity(10^6) + outer(unit(1, 10^6), unit(1, 10^6)))"
CLOSED = {
    Status.HOLDS: [
        "norm([1, 1])^2 = 2 and norm([1, 1]/sqrt(2)) = 1 and norm([3, -4], 1) + norm([3, -4], oo) = 11",
        "inverse([[1, 2], [3, 4]]) = [[-2, 1], [3/2, -1/2]] and det([[0, 1], [1, 0]]) = -1",
        "lambda_max([[1, 1], [1, 0]]) = (1 + sqrt(5))/2 and eigenvalue(diag([3, 1, 3]), 2) = 3",
        f"3.3 < lambda_max({CUBIC}) < 3.4 and norm({CUBIC}) = lambda_max({CUBIC})",
        "norm([[0, 2], [0, 0]]) = 2 and lambda_min(sqrt(2)*[[2, 1], [1, 2]]) = sqrt(2)",
        "psd([[1, 1], [1, 1]]) and not pd([[1, 1], [1, 1]]) and not psd([[0, 1], [1, 5]])",
        "not psd([[1, 1], [0, 1]]) and not psd([[0, 0], [0, -1]])",
        f"trace({LARGE}) = 2000001 and det({LARGE}/2) = 3/2 and inverse({LARGE})*{LARGE} = identity(10^6)",
        f"eigenvalue({LARGE}, 999999) = 2 and lambda_max({LARGE}) = 3 and pd({LARGE})",
        "sum(outer(unit(i, 20), unit(i, 20)), i, 1, 20) = identity(20)",
        f"convex({HUBER}) and smooth({HUBER}, 2) and not smooth({HUBER}, 1)",
        "lipschitz(map(norm(z), z, vector(3)), 1) and not differentiable(map(norm(z, 1), z, vector(3)))",
        "not convex(map(z[1]*z[2], z, vector(2))) and convex(map(log(1 + exp(z[1])), z, vector(2)))",
        "strongly_convex(map(x^2, x, real), 2) and not strongly_convex(map(x^2, x, real), 3)",
        "not strongly_convex(map(z[1]^2 + z[2]^2 + z[3]^2, z, vector(10^6)), 1)",
        "grad(norm(z)^2 + z[1]^3, z, [1, 2]) = [5, 4] and subgradient(norm(z), z, [3, 4]) = [3/5, 4/5]",
        "project([3, 4], ball([0, 0], 1)) = [3/5, 4/5] and sup(z[1], z, ball([1, 0], 2)) = 3",
        "project([1, 1], set(z[1] <= 0, z, vector(2))) = [0, 1]",
        "forall z : vector(2), 2*z[1] <= norm(z)^2 + 1 and z[2] <= norm(z)",
        "exists z : vector(2), z != 0 and [[2, 3], [4, 6]]*z = 0",
    ],
    Status.FAILS: [
        "forall z : vector(2), 2*z[1] < norm(z)^2 + 1",
        "forall z : vector(10^6), norm(z)^2 <= z[1]^2 + z[2]^2 + z[3]^2",
        "forall z in ball([0, 0], 2): norm(z) <= 1",
        "convex(union(ball([0], 1/4), ball([1], 1/4)))",
    ],
    Status.UNDEFINED: [
        "det(inverse([[1, 2], [2, 4]])) = 0",
        "det(inverse(outer(unit(1, 10^6), unit(1, 10^6)))) = 0",
        "lambda_max([[0, 1], [0, 0]]) = 0",
        "norm(eigenvector([[1]], 2)) = 1",
        "([1, 2])[3] = 0",
        "([1, 2])[3/2] = 0",
        "grad(norm(z), z, [1]) = [1]",
        "subgradient(-norm(z)^2, z, [1]) = [-2]",
        "convex(map(log(z[1]), z, vector(1)))",
        "project([0], ball([0], -1)) = [0]",
    ],
    Status.UNDECIDED: [
        "eigenvector([[1]], 1) = [1]",
        "subgradient(norm(z), z, [0, 0]) = [0, 0]",
        "subgradient(max(0, z[1]), z, [0]) = [0]",
        "differentiable(map(abs(z[1]) - norm(z), z, vector(1)))",
        "lipschitz(map(norm(z, 1), z, vector(10^6)), 100)",
        "forall z : vector(10^6), z[1000] = 0",
    ],
}


@pytest.mark.parametrize(("text", "status"), [(text, s) for s, texts in CLOSED.items() for text in texts])
def test_a_closed_formula(text, status):
    formula, world = parse_formula(text, {}), World({}, is_model=True)
    assert goal_status(formula, world, Budget()) is status
    assert second_opinion(formula, world, probing=True) in (status, None) or status is Status.UNDECIDED


def test_nothing_is_said_of_a_size_below_one():
    claim = claim_of({"let": {"d": "int"}, "claim": "trace(identity(d)) = 1"})
    assert (
        goal_status(claim.goal, World({claim.variables[0]: 0}, is_model=True), Budget()) is Status.UNDECIDED
    )


def test_the_evaluators_and_the_domains_agree_and_sampling_copes():
    agreed = Counter()
    for seed in range(250):
        claim, chooser = claim_of(vector_claims.generate(seed)[0]), random.Random(seed)
        goal = claim.goal
        sample(list(map(core, claim.assumptions)), [core(goal)], 8).levels(core(goal))
        for world in (model(claim, chooser) for _ in range(3)):
            status = goal_status(goal, world, Budget())
            if status is not Status.UNDECIDED and grants_hold(goal, world, Budget()):
                has_value = goal_status(definedness(core(goal)), world, Budget()) is Status.HOLDS
                assert has_value == (status is not Status.UNDEFINED), seed
                has_kink = not has_value and any(part.op == "gradient" for part in subterms(goal))
                for form in () if has_kink else (goal, core(goal)):  # mpmath looks for one only at 0
                    assert (other := second_opinion(form, world, probing=True)) in (status, None), seed
                    agreed[other] += 1
    assert all(agreed[status] > 10 for status in (Status.HOLDS, Status.FAILS, Status.UNDEFINED))
