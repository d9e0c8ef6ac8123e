"""Linear leaves that are checked from their multipliers."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pacsym.kernel import Proof, Rejected, farkas, solver, verify
from pacsym.language.formulas import parse_expression, parse_formula
from pacsym.prover.facts.multipliers import certificate
from pacsym.prover.facts.unbounded import can_escape
from pacsym.terms.claim import Claim
from pacsym.terms.core import core
from pacsym.terms.term import FALSE, app
from tests.kernel.test_arithmetic import RELATIONS, SOLVERS, WORK, m, n, points, terms, value, x, y

LETTERS = {v.name: v for v in (x, y, n, m)}


def formula(text):
    return core(parse_formula(text, LETTERS))


def node(text):
    is_formula = any(sign in text for sign in "<=")
    return FALSE if text == "closed" else formula(text) if is_formula else parse_expression(text, LETTERS)


def follows(premises, conclusion, tree):
    return farkas.follows(tuple(map(formula, premises)), formula(conclusion), tuple(map(node, tree)))


# Each is a right leaf, then premises or a conclusion with which the same tree must fail.
@pytest.mark.parametrize(
    ("premises", "conclusion", "tree", "spoilt"),
    [
        (["1 < x", "x < y"], "1 < y", ["1*(x - 1) + 1*(y - x) + 1*(1 - y)"], ["1 <= x", "x <= y"]),
        (["2 <= x"], "1 < x", ["1*(x - 2) + 1*(1 - x) + 1"], ["1 <= x"]),
        (["0 < x", "0 < y"], "0 < x*y", ["closed"], ["0 < x", "0 <= y"]),
        (["x != 0"], "0 < x^2", ["closed"], ["x != 1"]),
        (["x != 0"], "x/x = 1", ["closed"], ["y != 0"]),
        (["y != 0", "1 < x/y"], "0 < x/y", ["1*(x/y - 1) + -1*(x/y) + 1"], ["1 < x/y"]),
        (["0 < n"], "1 <= n", ["1*n + 1*(1 - n) + -1"], ["0 <= n"]),
        (["0 <= 2*n - 1"], "1 <= n", ["1*(2*n - 1) + 2*(1 - n) + -1"], ["0 <= 2*n + 1"]),
        (
            ["x < 0 or 2 < x"],
            "x != 1",
            ["x < 0", "-1*x + 1*(x - 1) + 1", "1*(x - 2) + 1*(1 - x) + 1"],
            ["x != 0"],
        ),
        (["x < y implies 0 < x", "x < y"], "0 < x", ["closed"], ["0 < x implies x < y", "x < y"]),
    ],
)
def test_a_tree_proves_its_leaf_and_no_other(premises, conclusion, tree, spoilt):
    assert follows(premises, conclusion, tree)
    assert not follows(spoilt, conclusion, tree)
    assert not follows(premises, conclusion, tree[:-1])
    assert not follows(premises, conclusion, [*tree, "closed"])
    assert certificate(tuple(map(formula, premises)), formula(conclusion))


@pytest.mark.parametrize(
    ("premises", "conclusion", "tree"),
    [
        (["0 < x"], "1 <= x", ["1*x + 1*(1 - x) + -1"]),  # only integers leave a gap
        (["1 < x"], "2 < x", ["1*(x - 1) + 1*(2 - x)"]),  # the sum is not zero
        (["1 < x"], "2 < x", ["-1*(x - 1) + -1*(2 - x) + 1"]),  # negative multipliers
        (["x = 0"], "0 < 0", ["x/x + -1 + 0*(1/x)"]),
        (["0 < 1/x"], "0 < x", ["closed"]),
    ],
)
def test_a_wrong_tree_is_refused(premises, conclusion, tree):
    assert not follows(premises, conclusion, tree)


def test_the_kernel_asks_no_solver_and_believes_no_tree(monkeypatch):
    monkeypatch.setattr(solver, "follows", None)
    given, goal = formula("2 <= x"), formula("1 < x")
    for tree, is_right in ((node("1*(x - 2) + 1*(1 - x) + 1"), True), (FALSE, False)):
        proof = Proof("arithmetic", goal, (Proof("assume", given),), (tree,), "linear")
        try:
            assert verify(Claim((given,), goal), proof, {}) and is_right
        except Rejected:
            assert not is_right


relations = st.builds(app, st.sampled_from(list(RELATIONS)), terms, terms)
formulas = relations | st.builds(app, st.sampled_from(["and", "or", "implies"]), relations, relations)


def holds(formula, point):
    if formula.op in RELATIONS:
        return RELATIONS[formula.op](*[value(side, point) for side in formula.args])
    left, right = (holds(part, point) for part in formula.args)
    return {"and": left and right, "or": left or right, "implies": right or not left}[formula.op]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(formulas, min_size=1, max_size=4), points)
def test_what_holds_at_a_point_is_never_contradictory(formulas, point):
    """The tree is that of a leaf that differs in one premise, so it is nearly right."""
    truths = [app("<", n, point[n] + 1), app("<=", point[x], x)]
    for one in formulas:
        try:
            truths.append(one if holds(one, point) else app("not", one))
        except ZeroDivisionError:
            truths += [one] if one.op in RELATIONS and len(truths) == 2 else []  # it may have either value
    assert not certificate(tuple(truths), FALSE)
    for position, truth in enumerate(truths):
        near = certificate((*truths[:position], app("not", truth), *truths[position + 1 :], truth), FALSE)
        assert not farkas.follows(tuple(truths), FALSE, near)


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.lists(formulas, max_size=3), st.sampled_from([x, -x, y + n, x * y - m]))
def test_a_goal_that_an_unknown_escapes_does_not_follow(premises, term):
    goal = app("<=", 0, term)
    if can_escape(goal, premises) and SOLVERS["nonlinear"].decide(premises, FALSE, WORK) == "sat":
        assert SOLVERS["nonlinear"].decide(premises, goal, WORK) != "unsat"


def test_an_unknown_escapes_only_on_the_side_where_nothing_bounds_it():
    facts = [formula("1 <= n"), formula("x <= n"), formula("x != 0")]
    assert can_escape(formula("0 <= x + n"), facts) and not can_escape(formula("0 <= n - x"), facts)
