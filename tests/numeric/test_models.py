"""The rigorous evaluator on sets, maps and distributions, and its agreement with the cross-check."""

import random
from collections import Counter

import pytest

from pacsym.checker.claims_file import claim_of
from pacsym.language.formulas import parse_formula
from pacsym.numeric.exact import Budget, truth
from pacsym.numeric.grants import grants_hold
from pacsym.numeric.points import World
from pacsym.refuter.judge import Status, goal_status
from pacsym.sampling.draws import sample
from pacsym.terms.core import core
from pacsym.terms.domains import definedness
from tests.benchmarks import model_claims
from tests.numeric.second_opinion import second_opinion
from tests.numeric.small_models import model

CLOSED = {
    Status.HOLDS: [
        "card(set(n^2 < 10, n, int)) = 7",
        "card(set(x^2 = 4, x, real)) = 2",
        "not finite(set(0 < x < 1/1000, x, real)) and 1/2 in set(exp(x) < 2, x, real)",
        "image(n^2, n, range(-2, 2)) = insert(4, range(0, 1))",
        "minus(all(int), set(n != 3, n, int)) = singleton(3)",
        "sup(x*(1 - x), x, set(0 < x < 1/3, x, real)) = 2/9",
        "inf(1/n, n, set(n >= 1, n, int)) = 0 and sup(n/(n^2 + 10), n, int) = 3/19",
        "not has_sup(1/x, x, set(x > 0, x, real)) and not has_inf(n, n, int)",
        "forall x : real, x^2 - x + 1 > 0",
        "if(1 > 0, 2, 1/0) = 2",
        "E(x^4, x, normal(1, 2)) = 25 and E(E(y^2, y, normal(x, 1)), x, normal(0, 2)) = 3",
        "0.3173 < Pr(abs(x) > 1, x, normal(0, 1)) < 0.3174",
        "card(support(iid(bernoulli(0), 3))) = 8 and card(support(iid(rademacher, 0))) = 1",
        "lipschitz(map(abs(x)/2 - max(x, 0), x, real), 3/2)",
    ],
    Status.FAILS: [
        "lipschitz(map(2*x, x, real), 1)",
        "exists n : int, 0 < 3*n < 3",
        "rademacher = bernoulli(1/2)",
    ],
    Status.UNDEFINED: [
        "1 in set(1/x > 0, x, real)",
        "apply(map(1/n, n, int), 1) = 1",
        "sup(1/x, x, set(-1 < x < 1, x, real)) > 0",
        "card(set(n > 0, n, int)) > 0",
        "E(1/x, x, normal(5, 1)) > 0",
        "E(E(y^2, y, normal(0, x)), x, normal(5, 1)) = 5",
        "E(1, S, iid(rademacher, 1/2)) = 1",
    ],
    Status.UNDECIDED: [
        "finite(set(exp(x) < 2, x, real))",
        "card(set(x^2 = 2, x, real)) = 2",
        "sup(x, x, empty(real)) = 0",
        "sup(n, n, int) > 0",
        "E(variate(rademacher)) = 0",
        "bernoulli(1) = uniform(singleton(1))",
        "E(s(1), s, iid(rademacher, 1000)) = 0",
    ],
}


@pytest.mark.parametrize(("text", "status"), [(text, s) for s, texts in CLOSED.items() for text in texts])
def test_a_closed_formula(text, status):
    assert goal_status(parse_formula(text, {}), World({}, is_model=True), Budget()) is status


def test_the_kernels_evaluator_knows_only_numbers():
    assert truth(parse_formula("card(range(1, 2)) = 2", {})) is None


def test_the_evaluators_and_the_domains_agree_and_sampling_copes():
    agreed = Counter()
    for seed in range(160):
        claim, chooser = claim_of(model_claims.generate(seed)[0]), random.Random(seed)
        goal = claim.goal
        sample(list(map(core, claim.assumptions)), [core(goal)], 8).levels(core(goal))
        for world in (model(claim, chooser) for _ in range(3)):
            status = goal_status(goal, world, Budget())
            if status is not Status.UNDECIDED and grants_hold(goal, world, Budget()):
                has_value = goal_status(definedness(core(goal)), world, Budget()) is Status.HOLDS
                assert has_value == (status is not Status.UNDEFINED), seed
                assert (other := second_opinion(goal, world)) in (status, None), seed
                agreed[other] += 1
    assert all(agreed[status] > 10 for status in (Status.HOLDS, Status.FAILS, Status.UNDEFINED))
