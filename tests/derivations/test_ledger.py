"""The shipped derivations cover both lectures, and agree with the manual's errata and `simulate`'s bounds."""

import re
from pathlib import Path

import pytest

from pacsym.checker.proving import Context, try_to_prove
from pacsym.checker.sources import read_documents
from pacsym.language.document import as_lemma
from pacsym.language.formulas import parse_expression
from pacsym.language.reader import library_lemmas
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
ROOT = Path(__file__).parents[2]
NAME = re.compile(r"`(\w+)`")
COMPUTED_FAULT = r"^\| (F\d+) (.*)"
FAULT_OF_PROSE = r"^- \*\*(F\d+)(.*)"


@pytest.fixture(scope="module")
def results(shipped_results):
    """Those of the two lectures, by name."""
    lectures = [r for r in shipped_results if Path(r.block.place.file).parent.name in ("haddad", "giraud")]
    by_name = {result.name: result for result in lectures}
    assert len(by_name) == len(lectures), "two results share a name"
    return by_name


@pytest.fixture(scope="module")
def blocks():
    """Those of the two lectures, by name, read but not checked."""
    documents = read_documents([ROOT / "derivations" / "haddad", ROOT / "derivations" / "giraud"])
    return {block.name: block for document in documents for block in document.blocks}


def names_by_fault(pattern):
    page = (ROOT / "docs" / "lectures.md").read_text(encoding="utf-8")
    return {fault: set(NAME.findall(rest)) for fault, rest in re.findall(pattern, page, re.MULTILINE)}


def test_each_result_of_the_lectures_is_derived(results):
    assert len(set(LECTURE_RESULTS)) == 75
    derived = {name for name, result in results.items() if result.kind != "erratum"}
    assert [name for name in LECTURE_RESULTS if name not in derived] == []


def test_everything_passes_and_no_step_is_open(shipped_results):
    assert [(r.name, r.verdict) for r in shipped_results if r.status != "passed"] == []
    steps = [(r.name, s.verdict) for r in shipped_results for s in (*r.steps, *r.runs)]
    assert [step for step in steps if step[1] in ("open", "unread", "vacuous")] == []


def test_few_results_are_cited_and_many_errata_are_refuted(shipped_results):
    assert sum(r.kind == "cited" for r in shipped_results) <= 6
    assert len({link for r in shipped_results for link in r.unchecked_links}) <= 6
    assert sum(r.kind == "erratum" and r.verdict == "refuted" for r in shipped_results) >= 14


@pytest.mark.parametrize(
    "name", ["mean_sup_deviation_vc", "vc_learnable_end_to_end", "vc_deviation", "vc_excess", "srm_oracle"]
)
def test_the_vc_bounds_rest_on_the_axioms_alone(results, name):
    result = results[name]
    assert (result.verdict, list(result.rests_on), list(result.unchecked_links)) == ("proved", [], [])


@pytest.mark.parametrize("name", ["radon", "halfspace_vc", "lda_rule_end_to_end", "logistic_rule"])
def test_the_results_on_vectors_rest_on_the_axioms_alone(results, name):
    result = results[name]
    assert (result.verdict, list(result.rests_on), list(result.unchecked_links)) == ("proved", [], [])


def test_the_page_lists_every_fault_and_names_only_results_that_exist(blocks):
    listed = names_by_fault(COMPUTED_FAULT) | names_by_fault(FAULT_OF_PROSE)
    assert set(listed) == FAULTS
    assert set().union(*listed.values()) - set(blocks) == set()


def test_the_page_has_the_fault_of_each_erratum_with_a_repair(blocks):
    repairs = {}
    for block in blocks.values():
        if block.kind == "erratum":
            repairs.setdefault(re.search(r"\((F\d+)\)$", block.source)[1], set()).update(block.repairs)
    listed = names_by_fault(COMPUTED_FAULT)
    assert listed.keys() == repairs.keys()
    assert [fault for fault, names in listed.items() if not names or names - repairs[fault]] == []


def follows(block, formula, size):
    """Whether the theorem gives that its probability is at most the formula, at any size."""
    lemma = as_lemma(block)
    variables = {variable.name: variable for variable in lemma.variables}
    bound = parse_expression(formula, {**variables, "m": variables.get(size, variables.get("delta"))})
    probability = conjuncts(lemma.goal)[-1].args[0]
    assert probability.op in ("Pr", "chance", "mean_over")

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
