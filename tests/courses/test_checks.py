import inspect
import re
import sys
from functools import cache
from itertools import islice
from pathlib import Path
from types import ModuleType

import pytest

from pacsym.courses.lectures.checks import CHECKS
from pacsym.errors import InputError, InternalError
from pacsym.models.checks import check_named, finite_check, run_check
from pacsym.models.distributions import compositions

outcome_of = cache(run_check)

SMALLEST_FAILURES = {
    "pajor_steps_as_printed": "H = {00} breaks",
    "halfspace_lower_as_printed": "(0, 0), (1, 0), (2, 0) labelled",
    "network_count_as_printed": "55 > 2^5",
    "network_vc_as_printed": "s = 21), shatter the 1,024 points (i, i^2), and 2ds log2(es) <= 736",
    "nfl_theorem_as_printed": "m = 16:",
    "vc_learnable_as_printed": "d = 1756, m = 323:",
    "conj_error_as_printed": "the error is 0 and the sum is 1",
    "conj_survival_as_printed": "stays with probability 1 > 39/40",
    "three_cnf_survival_as_printed": "stays with probability 1 > 79/80",
    "consistency_rp_as_printed": "4 vertices with edges 1-2, 1-3, 1-4, 2-3, 2-4, 3-4 is accepted",
    "midlearn_argmin_as_printed": "cpt = (1, 2) but opt = 2",
    "sample3_cost_as_printed": "eps' = 1519/3375, (w00, w01, w10, w11) = (2/5, 1/15, 1/25, 37/75)",
    "sample3_cost_test_as_printed": "Pr(h1 != h2) = 1/13",
    "h2_error_range_as_printed": "(0, 1/3, 1/3, 1/3): e = 1/3",
    "reclearn_calls_as_printed": "121 calls, and N = 81",
}

# For each check that holds, edits to its source that make its statement wrong.
WRONG_STATEMENTS = [
    ("vc_thresholds", "thresholds(n), 1", "thresholds(n), 2"),
    ("vc_intervals", "intervals(n), 2", "intervals(n), n"),
    ("vc_conjunctions", "conjunctions(n), n", "conjunctions(n), n + 1"),
    ("vc_all_functions", "all_functions(n), n", "all_functions(n), min(n, 9)"),
    ("vc_finite", "batch.dimensions() <= batch.sizes", "batch.dimensions() < batch.sizes"),
    ("shatter_bound", "<= 1 << batch.subset_sizes", "<= 1 + batch.subset_sizes"),
    ("sauer", "sauer_bound(m, d) for", "sauer_bound(m, d) - (m == 4 and d == 2) for"),
    ("sauer_tight", "sauer_bound(m, ones) for", "min(2**m, m**ones + 1) for"),
    ("pajor", "batch.sizes <= batch.shattered", "batch.sizes == batch.shattered"),
    ("pajor_steps", "either.sizes + both.sizes", "either.sizes"),
    ("pajor_steps", "either.sizes <= without_c", "either.sizes == without_c"),
    ("pajor_steps", "paired_with_c <= with_c", "paired_with_c == with_c"),
    ("pajor_steps", "== paired.shattered[half:]", "== whole.shattered[half:]"),
    ("radon", "min(found.weights) >= 0", "min(found.weights) > 0"),
    ("radon", "points[i][k] for", "points[i][k] ** 2 for"),
    ("halfspace_upper", "[i in first for", "[i == first[0] for"),
    ("halfspace_lower", "2 * b - 1 for", "1 - 2 * b for"),
    ("network_count", "tau**network.nodes", "tau ** (network.nodes - 1)"),
    ("network_vc", "(2 * dimension * nodes", "(dimension * nodes"),
    ("nfl_pairing", " - set(drawn)", ""),
    ("nfl_expected_error", ">= Fraction(1, 4)", "> Fraction(1, 4)"),
    ("nfl_theorem", "8 * np.bitwise_count(missed) >", "np.bitwise_count(missed) >="),
    ("finite_union", "any_erm <= union", "any_erm == union"),
    ("finite_union", "len(hypotheses) * each", "each"),
    ("threshold_size", "failure <= 2 * (1", "failure <= (1"),
    ("symmetrisation", "true <= ghost", "2 * true <= ghost"),
    ("symmetrisation", "None] - losses[:, None]", "None] + losses[:, None]"),
    ("vc_learnable", "lambda d: (d + 1) // 2", "lambda d: int(d / 5.43656) + 1"),
    ("conj_invariant", "target <= learnt", "target == learnt"),
    ("conj_error", "error <= total", "error == total"),
    ("conj_survival", "(1 - epsilon / parts) ** size", "(1 - epsilon) ** size"),
    ("three_cnf", "implied <= learnt", "implied == learnt"),
    ("three_cnf_survival", "(1 - epsilon / parts) ** size", "(1 - epsilon) ** size"),
    ("dnf_reduction", "product(range(3), repeat", "product(range(2), repeat"),
    ("dnf_reduction", "table & negatives or pairs", "pairs"),
    ("dnf_to_cnf", "dnf_table(variables, three)", "dnf_table(variables, three[:2])"),
    ("consistency_rp", "accepted == colourable", "accepted"),
    ("clocked_learner", "stopped <= delta *", "stopped <= delta / 2 *"),
    ("midlearn_argmin", "totals[chosen] == min(totals)", "totals[chosen] == max(totals)"),
    ("reweighting", "2 * (1 - beta) * right + 2 * beta * wrong", "2 * beta * right + 2 * (1 - beta) * wrong"),
    ("majority_error", "error <= g(beta)", "error <= 2 * beta**2"),
    ("sample2_cost", "max(3 / goal,", "max(1 / goal,"),
    ("sample3_cost", "g(reached.inner) / 4", "g(reached.inner) / 2"),
    ("h2_error_range", "- 2 * reached.accuracy", "- reached.accuracy"),
    ("reclearn_calls", "calls.mid_learn <= n", "calls.mid_learn < n"),
    ("reclearn_calls", "calls.err_emp <= n - 1", "calls.err_emp <= n - 2"),
    ("reclearn_accuracy", "product((-1, 1), repeat=2)", "product((-2, 2), repeat=2)"),
    ("reclearn_accuracy", "if error > goal", "if error > g(goal)"),
    ("bayes_classifier", "if 2 * joint[2 * x + 1] >", "if 3 * joint[2 * x + 1] >"),
    ("lda_rule", ".sum(axis=1) / 2", ".sum(axis=1)"),
    ("erm_two_sup", "excess <= 2 * deviation", "excess <= deviation"),
    ("srm_oracle", "risk + 2 * penalty", "risk + penalty"),
]


@pytest.mark.parametrize("name", [check.name for check in CHECKS if check.name not in SMALLEST_FAILURES])
def test_a_repaired_statement_holds(name):
    outcome = outcome_of(name)
    assert (outcome.holds, outcome.failing_case) == (True, None)
    assert name in {wrong[0] for wrong in WRONG_STATEMENTS}


@pytest.mark.parametrize("name", SMALLEST_FAILURES)
def test_a_statement_as_printed_fails_at_its_smallest_case(name):
    outcome = outcome_of(name)
    assert not outcome.holds
    assert SMALLEST_FAILURES[name] in outcome.failing_case


@pytest.mark.parametrize(("name", "right", "wrong"), WRONG_STATEMENTS)
def test_a_check_fails_on_a_wrong_statement(monkeypatch, name, right, wrong):
    source = inspect.getsource(sys.modules[check_named(name).examine.__module__])
    assert right in source
    mutant = ModuleType("mutant")
    monkeypatch.setitem(sys.modules, "mutant", mutant)
    exec(source.replace(right, wrong), vars(mutant))
    outcome = getattr(mutant, name).run()
    assert not outcome.holds and outcome.failing_case


def test_a_shipped_derivation_runs_each_check():
    """So `pacsym check` shows them all, as the manual says."""
    files = (Path(__file__).parents[2] / "derivations").rglob("*.deriv")
    text = "\n".join(file.read_text(encoding="utf-8") for file in files)
    assert set(re.findall(r"^ +run (\w+)", text, re.MULTILINE)) == {check.name for check in CHECKS}


def test_every_class_on_up_to_four_points_is_counted():
    assert outcome_of("sauer").cases == 4 + 16 + 256 + 65_536


def test_larger_reaches_five_points():
    check = check_named("pajor_steps")
    findings = check.examine(**{name: larger for name, (_, larger) in check.limits.items()})
    assert list(islice(findings, 6)) == [4, 16, 256, 65_536, 65_536, 65_536]


def test_a_check_of_no_cases_does_not_hold():
    with pytest.raises(InternalError):
        finite_check("none")(lambda: iter([0])).run()


def test_a_check_that_yields_a_truth_value_is_refused():
    with pytest.raises(InputError, match="yields False"):
        finite_check("two cases")(lambda: iter([1, False])).run()


def test_an_unknown_name_gets_a_suggestion():
    with pytest.raises(InputError, match="did you mean 'sauer'"):
        run_check("saur")


def test_compositions():
    assert list(compositions(2, 3)) == [(0, 0, 2), (0, 1, 1), (0, 2, 0), (1, 0, 1), (1, 1, 0), (2, 0, 0)]
