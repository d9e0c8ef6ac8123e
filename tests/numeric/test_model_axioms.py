"""Tries each axiom on sets, maps and distributions in small models, and counts the edges that it meets.

`variate(D)` becomes a random variable whose outcomes are the atoms of D. A quantifier that the evaluator
cannot settle runs over a finite set, which here holds every value that could matter.
"""

import math
import random
from fractions import Fraction
from functools import cache

import pytest

from pacsym.language.formulas import parse_claim
from pacsym.numeric.crosscheck import disagreement
from pacsym.numeric.exact import Budget, enclose, with_rising_precision
from pacsym.numeric.models import ModelScope
from pacsym.numeric.objects import to_datum
from pacsym.numeric.points import Law, Listed, Outcome, World
from pacsym.refuter.judge import Judge, Status, goal_status
from pacsym.terms.claim import Claim
from pacsym.terms.core import core
from pacsym.terms.logic import collection_of, finite_range, forall_of
from pacsym.terms.term import subterms, var
from pacsym.terms.types import INT, REAL, Type
from tests.numeric.axioms import ON_MODELS
from tests.numeric.small_models import formula, model, some

F = Fraction
POLYNOMIALS = ["x", "x^2", "x^4 - 2*x^3 + 1"]
# The edges that an axiom's assumptions, or the existence of its supremum, rule out.
EXCLUDED = {
    **dict.fromkeys(("le_sup", "sup_le"), {"H empty"}),
    "uniform_def": {"H empty", "H infinite"},
    **dict.fromkeys(("card_def", "sum_over_def", "prod_over_def"), {"H infinite"}),
    **dict.fromkeys(("iid_member", "iid_member_has_mean"), {"j = 0", "m = 0"}),
}


@pytest.fixture(autouse=True)
def whole_samples(monkeypatch):
    """The axioms speak of a sample past its draws too, which no witness may."""
    monkeypatch.setattr("pacsym.numeric.objects.differ_only_past", lambda *_: False)


def edges_of(world):
    for variable, x in world.values.items():
        if variable.name.startswith("@"):
            continue
        if isinstance(x, Listed) and (x.is_complement or len(x.members) < 2):
            yield f"{variable.name} {'infinite' if x.is_complement else 'single' if x.members else 'empty'}"
        elif isinstance(x, Law) and (len(x.atoms) == 1 or not all(weight for _, weight in x.atoms)):
            yield f"{variable.name} {'certain' if len(x.atoms) == 1 else 'with a null atom'}"
        elif variable.type in (INT, REAL) and x in (0, 1):
            yield f"{variable.name} = {x}"


def rewritten(term, change):
    return change(term.with_args(tuple(rewritten(arg, change) for arg in term.args)))


def without_variates(term):
    return var("@variate", term.type) if term.op == "variate" else term


def over_finite_sets(term):
    x = term.args[0] if term.op == "forall" else None
    if x is None or collection_of(term) or finite_range(term):
        return term
    return forall_of(x, var(f"@all {x.type}", Type("set", (x.type,))), term.args[1])


@cache
def variant(claim, *changes):
    formulas = (*claim.assumptions, claim.goal)
    for change in changes:
        formulas = [rewritten(core(formula), change) for formula in formulas]
    return Claim(tuple(formulas[:-1]), formulas[-1])


def model_with_variates(claim, chooser):
    world = model(claim, chooser)
    values, outcomes = world.values, world.outcomes
    for term in subterms(claim.goal):
        if term.op == "variate":
            law = with_rising_precision(
                lambda scope, D=term.args[0]: to_datum(scope.value(core(D))),
                values,
                (),
                128,
                None,
                ModelScope,
            )
            outcomes = [Outcome(weight, {without_variates(term): point}) for point, weight in law.atoms]
    return World(values, tuple(outcomes), is_model=True)


def status_in(claim, world):
    for changes in ((without_variates,), (without_variates, over_finite_sets)):
        tested = variant(claim, *changes)
        ranges = [v for v in tested.variables if v.name.startswith("@all")]
        everything = {v: some(v.type.parts[0], world.values) for v in ranges}
        if any(len(members) > 40 for members in everything.values()):
            break
        # The integers must reach past every entry of a map, on both sides.
        sets = {
            v: Listed(frozenset([*xs, 4] if v.type.parts[0] is INT else xs)) for v, xs in everything.items()
        }
        wider = World({**world.values, **sets}, world.outcomes, is_model=True)
        if not Judge(tested).is_inside(wider, Budget()):
            return Status.OUTSIDE
        if (status := goal_status(tested.goal, wider, Budget())) is not Status.UNDECIDED:
            return status
    return Status.UNDECIDED


def try_out(claim):
    """The edges that no model bore out, and the first model that went against the claim."""
    chooser, seen, borne_out, count = random.Random(0), set(), set(), 0
    statuses = {}
    for attempt in range(1_000):
        world = model_with_variates(claim, chooser)
        edges = set(edges_of(world))
        if count >= 25 and edges <= borne_out:
            continue
        if repr(world) not in statuses:
            statuses[repr(world)] = status_in(claim, world)
        status, seen = statuses[repr(world)], seen | edges
        if status in (Status.FAILS, Status.UNDEFINED):
            return set(), world
        if status is Status.HOLDS:
            assert disagreement(claim, [world]) is None
            borne_out, count = borne_out | edges, count + 1
        if count >= 25 and attempt >= (60 if seen <= borne_out else 200):
            break
    assert count >= 25
    return seen - borne_out, None


def fails_under_normal(claim):
    """The mean comes from moments, and the other side from Arb's integral, so their ties are only near."""
    values = [(F(0), F(1)), (F(-1), F(1, 3)), (F(1, 2), F(2))]
    for text, (mu, v) in zip(POLYNOMIALS, values, strict=True):
        settings = {"f": formula(text, REAL), "mu": mu, "v": v}
        world = World({x: settings[x.name] for x in claim.variables}, is_model=True)
        assert Judge(claim).is_inside(world, Budget())
        if claim.goal.op != "=":
            holds = goal_status(claim.goal, world, Budget()) is Status.HOLDS
        else:
            left, right = (enclose(side + 1, world.values, evaluator=ModelScope) for side in claim.goal.args)
            holds = math.isclose(left[0], right[0], rel_tol=1e-6)
        if not holds:
            return True
    return False


def is_about_normal(claim):
    return any(term.op == "normal" for term in subterms(claim.goal))


@pytest.mark.parametrize("name", ON_MODELS)
def test_axiom(name):
    if is_about_normal(claim := ON_MODELS[name]):
        assert not fails_under_normal(claim)
    else:
        assert try_out(claim) == (EXCLUDED.get(name, set()), None)


SORTS = {
    **{"T": "type", "H": "set(T)", "D": "distribution(T)", "f": "T -> real", "g": "real -> real"},
    **{"m": "int", "j": "int", "X": "random", "Y": "random"},
}


@pytest.mark.parametrize(
    ("goal", "assumptions"),
    [
        ("has_sup(f(h), h, H) iff (exists c : real, forall h in H: f(h) <= c)", []),
        ("has_sup(f(h), h, H) iff nonempty(H)", []),
        ("exists x in H: f(x) = sup(f(h), h, H)", []),
        ("forall x : T, f(x) <= sup(f(h), h, H)", []),
        (
            "finite(H) iff (exists n in 1..oo: exists L : int -> T, H = image(L(i), i, range(1, n)))",
            [],
        ),
        ("mass(D, variate(D)) > 0", []),
        ("E(f(S(j)), S, iid(D, m)) = E(f(z), z, D)", ["0 <= j <= m"]),
        (
            "forall S : int -> T, S in support(iid(D, m)) iff (forall i in 1..m: S(i) in support(D))",
            ["0 <= m"],
        ),
        ("independent(f(apply(variate(iid(D, m)), 1)), i, 1, m)", ["0 <= m"]),
        ("forall b : int, b in support(bernoulli(p)) iff Pr(c = b, c, bernoulli(p)) > 0", ["0 <= p <= 1"]),
        ("support(uniform(H)) = H", ["finite(H)"]),
        ("E(g(X)*(X - E(X | Y))) = 0", []),
    ],
)
def test_a_wrong_axiom_is_caught(goal, assumptions):
    assert try_out(parse_claim(goal, assumptions, SORTS))[1] is not None


def test_a_wrong_axiom_on_the_normal_law_is_caught():
    goal = "E(f(x), x, normal(mu, v)) = integral(f(mu + v*u)*exp(-u^2/2), u, -oo, oo)/sqrt(2*pi)"
    assert fails_under_normal(parse_claim(goal, [], {"f": "real -> real"}))
