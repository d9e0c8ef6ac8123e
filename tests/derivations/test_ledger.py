"""The shipped derivations cover both lectures, and agree with docs/errata.md and the bounds of `simulate`."""

import re
from pathlib import Path

import pytest

from pacsym.checker.proving import Context, try_to_prove
from pacsym.language.formulas import parse_expression, parse_formula
from pacsym.language.lemmas import as_lemma, library_lemmas
from pacsym.refuter.refute import refute
from pacsym.simulation.scenarios import learners
from pacsym.terms.claim import Claim, UseLemma
from pacsym.terms.logic import conjuncts, le, lt
from pacsym.terms.term import RELATIONS

BOUNDS = {name: learner.bound for name, learner in learners().items() if learner.bound}
SIZES = {"dictionary": "n", "srm": "n"}  # what a theorem calls the number of examples, if not m
LECTURE_RESULTS = """
    pac-definition hoeffding-tails hoeffding-size finite-union finite-size threshold-size
    vc-thresholds vc-all-functions vc-finite nfl-averaging nfl-pairing nfl-reverse-markov nfl-theorem
    pajor sauer sauer-exp tail-to-mean deviation-markov symmetrisation signed-tail mean-sup-deviation
    vc-learnable radon halfspace-upper halfspace-lower network-count network-inequality network-vc
    clocked-learner conj-invariant conj-error conj-survival conj-size three-cnf rp-inclusions
    rp-amplify consistency-rp dnf-reduction dnf-hardness dnf-to-cnf weak-equals-strong midlearn-k
    midlearn-m midlearn-error reweighting g-shape majority-error g-linear-phase g-quadratic-phase
    g-iterate-count n-polynomial reclearn-calls reclearn-confidence reclearn-accuracy sample2-cost
    h2-error-range disagreement-identity phi-endpoints phi-values sample3-cost g-inverse-lower
    nested-cost depth-bound expected-time bayes-classifier lda-rule logistic-rule finite-dictionary
    erm-two-sup binomial-variance shatter-bound vc-excess vc-deviation srm-union srm-oracle
""".replace("-", "_").split()
FAULTS = {f"F{number}" for number in range(1, 26)}
ERRATA_PAGE = Path(__file__).parents[2] / "docs" / "errata.md"
NAME = re.compile(r"`(\w+)`")
NUMBER = re.compile(r"\b[0-9]+(?:,[0-9]{3})*(?:/[0-9]+)?")


@pytest.fixture(scope="module")
def results(shipped_results):
    """Those of the two lectures, by name."""
    lectures = [r for r in shipped_results if Path(r.block.place.file).parent.name in ("haddad", "giraud")]
    by_name = {result.name: result for result in lectures}
    assert len(by_name) == len(lectures), "two results share a name"
    return by_name


def table_rows():
    lines = ERRATA_PAGE.read_text(encoding="utf-8").splitlines()
    return [line[2:-2].split(" | ") for line in lines if re.match(r"\| F\d+ ", line)]


def counterexamples():
    """The fault, the erratum, what is said of it, and the cell of repairs."""
    return [
        (row[0], NAME.match(entry)[1], entry, row[4])
        for row in table_rows()
        if len(row) == 6
        for entry in row[3].split("<br>")
    ]


def test_each_result_of_the_lectures_is_derived(results):
    assert len(set(LECTURE_RESULTS)) == 75
    derived = {name for name, result in results.items() if result.kind != "erratum"}
    assert [name for name in LECTURE_RESULTS if name not in derived] == []


def test_everything_passes_and_no_step_is_open(shipped_results):
    assert [(r.name, r.verdict) for r in shipped_results if r.status != "passed"] == []
    steps = [(r.name, s.verdict) for r in shipped_results for s in (*r.steps, *r.runs)]
    assert [step for step in steps if step[1] in ("open", "unread", "vacuous")] == []


def test_few_results_are_cited_and_many_errata_are_refuted(shipped_results):
    assert sum(r.kind == "cited" for r in shipped_results) <= 15
    assert sum(r.kind == "erratum" and r.verdict == "refuted" for r in shipped_results) >= 14


def test_the_page_lists_every_fault_and_names_only_results_that_exist(results):
    assert {row[0] for row in table_rows()} == FAULTS
    assert {name for row in table_rows() for name in NAME.findall(" ".join(row))} - set(results) == set()


def test_the_page_has_each_erratum_under_its_fault_with_its_repairs(results):
    listed = {name: (fault, repairs) for fault, name, _, repairs in counterexamples()}
    assert set(listed) == {name for name, result in results.items() if result.kind == "erratum"}
    for name, (fault, repairs) in listed.items():
        block = results[name].block
        assert block.source.endswith(f"({fault})"), name
        assert set(block.repairs) <= set(NAME.findall(repairs)), name


@pytest.mark.parametrize(("name", "entry"), [found[1:3] for found in counterexamples()], ids=lambda x: x[:40])
def test_the_counterexample_on_the_page_is_one(results, name, entry):
    result = results[name]
    if result.runs:
        (run,) = result.runs
        assert set(NUMBER.findall(entry.partition(": ")[2])) <= set(NUMBER.findall(run.outcome.failing_case))
        return
    variables = {variable.name: variable for variable in result.block.variables}
    point = re.match(r"`\w+` at `(.*?)`", entry)
    assert point or all(variable.is_random for variable in variables.values()), "the page gives no point"
    values = [parse_formula(text, variables) for text in point[1].split(", ")] if point else []
    claim = result.steps[-1].claim
    findings = refute(Claim((*claim.assumptions, *values), claim.goal), thorough=True)
    assert findings.refutation or findings.undefined


def follows(block, formula, size):
    """Whether the theorem gives that its probability is at most the formula, at any size."""
    lemma = as_lemma(block)
    variables = {variable.name: variable for variable in lemma.variables}
    bound = parse_expression(formula, {**variables, "m": variables.get(size, variables.get("delta"))})
    probability = conjuncts(lemma.goal)[-1].args[0]
    assert probability.op == "Pr"

    # A theorem on a sample size is used at delta = the bound. Where that is 1 or more, nothing is claimed.
    delta = variables.get("delta")
    values = {"delta": bound} if delta is not None and delta not in bound.free else {}
    kept = [part for a in lemma.assumptions for part in conjuncts(a) if not (values and delta in part.free)]
    if size in variables:
        m = variables[size]
        assert all(part.free == {m} for part in kept if part.op in RELATIONS and m in part.free)
        kept = [le(1, m), *(part for part in kept if part.free != {m})]
    claim = Claim((*kept, lt(bound, 1)), le(probability, bound))
    hint = UseLemma(block.name, tuple((variables | values).items()))
    outcome = try_to_prove(claim, Context({**library_lemmas(), block.name: lemma}, hints=(hint,), effort=0.2))
    return block.name in outcome.lemmas and outcome.verdict == "proved"


@pytest.mark.parametrize("learner", BOUNDS)
def test_a_simulated_bound_follows_from_its_theorem(results, learner):
    bound = BOUNDS[learner]
    result = results[bound.theorem]
    assert (result.verdict, result.status) == ("proved", "passed")
    assert follows(result.block, bound.formula, SIZES.get(learner, "m"))


def test_a_smaller_bound_does_not_follow(results):
    bound = BOUNDS["stronglearn"]
    assert not follows(results[bound.theorem].block, f"({bound.formula})/2", "m")
