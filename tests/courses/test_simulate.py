import json
import math
from fractions import Fraction

import pytest

from pacsym.cli import run
from pacsym.simulation.failure import Simulation, clopper_pearson
from pacsym.simulation.scenarios import RunOptions, learners


@pytest.fixture
def simulate(capsys):
    def invoke(*arguments):
        assert run(["simulate", *arguments, "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return invoke


@pytest.mark.parametrize(("failures", "trials"), [(0, 10), (3, 10), (10, 10), (17, 400), (2, 100_000)])
def test_each_end_of_the_interval_leaves_a_binomial_tail_of_two_and_a_half_percent(failures, trials):
    def chance(p, counts):
        return sum(math.comb(trials, k) * p**k * (1 - p) ** (trials - k) for k in counts)

    low, high = clopper_pearson(failures, trials)
    assert low == 0 if failures == 0 else chance(low, range(failures)) == pytest.approx(0.975)
    assert high == 1 if failures == trials else chance(high, range(failures + 1)) == pytest.approx(0.025)


@pytest.mark.parametrize("learner", ["finite", "threshold", "conjunction", "3cnf", "erremp"])
def test_sampling_agrees_with_enumeration(learner):
    simulation = Simulation(learners()[learner], learners()[learner].scenario(RunOptions(points=8)))
    exact, sampled = (simulation.failure_at(10, 3000, sample, lambda *_: None) for sample in (False, True))
    assert (exact.trials, sampled.trials) == (0, 3000)
    assert 0.1 < exact.probability < 0.9
    assert abs(sampled.probability - exact.probability) < 0.03


def test_the_threshold_learner_fails_when_two_points_are_unseen(simulate):
    result = simulate("threshold")
    last = result["rows"][-1]
    assert (result["kind"], last["method"], last["m"]) == ("simulation", "exact", 30)
    assert Fraction(last["fraction"]) == Fraction(5, 6) ** 30
    assert last["bound"] == pytest.approx(2 * math.exp(-3))


@pytest.mark.parametrize("learner", learners())
def test_every_learner_runs_and_stays_under_its_bound(simulate, learner):
    sizes = (
        ["--eps", "0.3", "--trials", "2"] if learner == "stronglearn" else ["-m", "3,4000", "--trials", "10"]
    )
    result = simulate(learner, *sizes)
    last = result["rows"][-1]
    assert last["probability"] <= (last["bound"] if learners()[learner].bound else 0)
    assert "checked" not in json.dumps(result)


def test_a_seed_fixes_each_row(simulate):
    def row(*arguments):
        return simulate("lda", "--trials", "100", *arguments)["rows"][-1]

    assert row("-m", "6") == row("-m", "2,6") != row("-m", "6", "--seed", "1")


def test_the_plot_shows_both_curves(simulate, tmp_path):
    simulate("erremp", "--plot", str(tmp_path / "plot.svg"))
    drawing = (tmp_path / "plot.svg").read_text(encoding="utf-8")
    assert "Simulation" in drawing and "exact" in drawing and "bound (" in drawing


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["treshold"], "did you mean 'threshold'"),
        (["finite", "--eps", "1"], "--epsilon must be"),
        (["finite", "--delta", "nan"], "--delta must be"),
        (["finite", "-m", "0"], "whole number"),
        (["finite", "-m", "1,000"], "whole number"),
        (["finite", "--variables", "3"], "does not apply"),
        (["stronglearn", "-m", "5"], "does not apply"),
        (["finite", "--plot", "plot.doc"], ".png"),
    ],
)
def test_bad_arguments(capsys, arguments, message):
    assert run(["simulate", *arguments]) == 2
    assert message in capsys.readouterr().err
