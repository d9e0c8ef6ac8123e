import multiprocessing
import subprocess
import sys
from multiprocessing.pool import ThreadPool

import pytest
import sympy as sp

import pacsym
from pacsym import Derivation, InputError, check, prove

x = sp.Symbol("x", real=True)
p = sp.Symbol("p", positive=True)
n, i = sp.symbols("n i", integer=True)


def test_importing_is_cheap_and_every_export_exists():
    code = "import sys, pacsym; print(sorted({'sympy', 'z3', 'numpy'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"
    assert [getattr(pacsym, name).__name__ for name in pacsym.__all__] == pacsym.__all__


def test_a_proof_prints_nothing(capfd):
    answer = prove(1 + x <= sp.exp(x))
    assert answer and answer.lemmas and answer.witness is None
    assert answer.claim.doit() == (1 + x <= sp.exp(x))
    assert capfd.readouterr() == ("", "")


def test_a_counterexample_comes_back_in_the_callers_symbols():
    answer = prove(p**2 >= p)
    assert not answer and answer.verdict == "refuted"
    assert 0 < answer.point[p] < 1
    assert answer.witness == {"p": str(answer.point[p])}
    assert [(one.lhs, one.rel_op, one.rhs) for one in answer.assumptions] == [(p, ">", 0)]


@pytest.mark.parametrize(
    ("claim", "assume", "let", "verdict"),
    [
        (n**2 >= n, [], None, "proved"),
        (x**2 >= x, [], None, "refuted"),
        (p + 1 / p >= 2, [p > 0], None, "proved"),
        ("n^2 >= n", [n > -5], None, "proved"),
        (n**2 >= n, "n > -5", None, "proved"),
        (sp.Symbol("k") ** 2 >= sp.Symbol("k"), [], {"k": "int"}, "proved"),
        ("x/x = 1", [], None, "undefined"),
        (x < 0, [x > 2, "x^2 < 4"], None, "vacuous"),
        (sp.Sum(i**2, (i, 1, n)) >= 0, [n >= 1], None, "proved"),
        (sp.Sum(i**2, (i, 1, n)) >= 0, [], None, "refuted"),
        ("sum(i^2, i, 1, n) >= 0", [], {"n": "int"}, "proved"),
    ],
)
def test_verdicts(claim, assume, let, verdict):
    assert prove(claim, assume, let=let).verdict == verdict


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (lambda: prove(sp.exp(x) > 0), "SymPy made True"),
        (lambda: prove(x == 1), "Python made False"),
        (lambda: prove(x > 0, [x != 1]), "Python made True"),
        (lambda: prove(x > 0, [p < 0]), "SymPy made False"),
        (lambda: prove("log(p) <= p", [p > 0]), "may have been about p"),
        (lambda: prove(x + 1), "a relation is needed"),
        (lambda: prove(7**6000), "a relation is needed"),
        (lambda: prove(None), "claim must be text or a SymPy relation, but it is None"),
        (lambda: prove("x > 0", [["x > 1"]]), "each item of assume must be .* of type list"),
        (lambda: prove("x > 0", {"x > 1": True}), "assume must be .* of type dict"),
        (lambda: prove("n > 0", let={"n": int}), r"let\['n'\] must be text such as"),
        (lambda: prove("n > 0", let=["n"]), "let must be a dictionary"),
        (lambda: prove("x > 0", by=["square"]), "by must be text"),
        (lambda: prove("x > 0", timeout="5"), "timeout must be a number of seconds"),
        (lambda: check(["a.deriv"]), "each of the paths must be a path, but it is of type list"),
        (lambda: check(prose="no"), "prose must be True or False"),
        (lambda: Derivation(x).step("<=", None), "expression must be"),
        (lambda: pacsym.least(3, "m > 1"), "variable must be a name"),
        (lambda: pacsym.best("c", "x <= c", digits=2.5), "digits must be an int"),
        (lambda: pacsym.bound("thresholds", {"eps": [0.1]}), r"values\['eps'\] must be"),
        (lambda: pacsym.slack("sauer_exp", "m=3"), "values must be a dictionary"),
        (lambda: prove("2x > 0"), r"write 2\*x"),
        (lambda: prove(n > 0, let={"n": "real"}), "two different types"),
        (lambda: prove(x > 0, [sp.Symbol("x") > 1]), "two different symbols"),
        (lambda: prove("x > 0", by="no_such_lemma"), "no_such_lemma"),
        (lambda: prove("x > 0", by="induction x"), "an int variable"),
        (lambda: prove("x > 0", timeout=0), "above 0"),
        (lambda: Derivation(x).step("=<", 1), "not a relation sign"),
        (lambda: check("no-such-file.deriv"), "cannot read it"),
    ],
)
def test_bad_input(call, said):
    with pytest.raises(InputError, match=said):
        call()


def test_one_assumption_may_stand_alone_and_several_may_be_generated():
    assert prove("x > 0", x > 1) and prove("x > y", (text for text in ["x > 0", "y < 0"]))


def test_a_pool_of_processes_or_threads_may_call_it():
    claims = ["2*x <= x^2 + 1", "x^2 > 0", "x/x = 1"]
    for pool_of in (multiprocessing.Pool, ThreadPool):
        with pool_of(2) as pool:
            assert [one.verdict for one in pool.map(prove, claims)] == ["proved", "refuted", "undefined"]
            assert pool.apply(pacsym.least, ("m", "2*m >= 7")).value == 4


@pytest.mark.parametrize(
    ("claim", "value"),
    [
        ("sum(i, i, 3, 1) = 0", True),
        ("sum(i, i, 1 + 2, 2^2) = 7", True),
        ("sum(sum(j, j, i + 1, 2), i, 0, 4) = 5", True),
        ("prod(i, i, 2 + 3, 1) = 2", False),
    ],
)
def test_sympy_evaluates_a_claim_to_its_verdict(claim, value):
    answer = prove(claim)
    assert bool(answer.claim.doit()) == bool(sp.simplify(answer.claim)) == bool(answer) == value


def test_a_derivation_goes_on_after_a_false_step():
    chain = Derivation(2 * x)
    assert (chain.verdict, chain.claim, bool(chain)) == ("open", None, False)
    assert chain.step("<=", x**2 + 1).have("x^2 >= 0").verdict == "proved"
    chain.step("<", x**2).step("≤", "x^2 + 0.5")
    assert [step.verdict for step in chain.steps] == ["proved", "proved", "refuted", "proved"]
    assert not chain
    assert chain.claim.doit() == (2 * x < x**2 + sp.Rational(1, 2))


def test_a_refused_step_leaves_nothing_behind():
    chain = Derivation(0)
    with pytest.raises(InputError):
        chain.step("<", p + x, by="no_such_lemma")
    assert [step.verdict for step in chain.step("<", "p").steps] == ["refuted"]


def test_a_report(tmp_path):
    notes = tmp_path / "notes.deriv"
    good = "theorem good\n let x : real\n show x^2 >= 0\n"
    notes.write_text(good + "erratum slip_1\n let x : real\n show x^2 > 0\n repair good\n")
    report = check(notes)
    slip = report.result("slip_1")
    assert report and (slip.verdict, slip.status, slip.line) == ("refuted", "passed", 4)
    assert (slip.steps[0].line, slip.steps[0].point) == (6, {x: 0})
    assert [result["name"] for result in report.to_json()["results"]] == ["good", "slip_1"]
    assert r"\text{slip}\_\text{1}" in report._repr_latex_()
    notes.write_text(good.replace(">=", ">"))
    assert not check(str(notes))
    notes.write_text("# nothing yet")
    assert not check(notes)


def test_a_derivation_renders_as_math():
    latex = Derivation(p / 2).step("<=", p).step("<=", p**2)._repr_latex_()
    assert latex.startswith("$$") and latex.count("$") == 4
    assert latex.count(r"\frac{p}{2}") == 1
    assert latex.index(r"\text{proved}") < latex.index(r"\text{refuted}") < latex.index(r"\text{at }")


def test_a_symbols_name_stays_text():
    odd = sp.Symbol(r"a}$\input{b", real=True)
    latex = prove(odd > 0)._repr_latex_()
    assert r"\input" not in latex and latex.count("$") == 4


def test_a_probability_table_renders_as_a_table():
    answer = prove("Pr(A or B) = Pr(A) + Pr(B)", let={"A": "event", "B": "event"})
    assert r"\begin{array}{ccc} \text{Pr} & \text{A} & \text{B}" in answer._repr_latex_()
