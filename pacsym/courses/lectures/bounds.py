"""The lectures' bounds, for `pacsym bound`."""

from __future__ import annotations

from dataclasses import replace

from pacsym.bounds.catalogue import CatalogueEntry, Column, sample_size
from pacsym.courses.lectures import GIRAUD, HADDAD, SHARPER

_SIZES, _NETWORKS = SHARPER / "sample_sizes.deriv", SHARPER / "networks.deriv"
_MIDLEARN, _COST = HADDAD / "midlearn.deriv", HADDAD / "reclearn_cost.deriv"
_WEAK_CALLS = Column("k", "size", _MIDLEARN, "midlearn_k", variable="k")
_TEST_SIZE = Column("printed", "size", _MIDLEARN, "midlearn_confidence", given=(("k", _WEAK_CALLS),))
_DEPTH = Column("printed", "size", HADDAD / "g_iterates.deriv", "g_iterate_count", variable="k", start=0)
_EXACT_DEPTH = replace(_DEPTH, label="exact", kind="least")


def _haddad(name: str, purpose: str, file: str, theorem: str, exact: Column | None = None) -> CatalogueEntry:
    return sample_size(name, f"examples to {purpose}", HADDAD / f"{file}.deriv", theorem, exact=exact)


def _risk(
    name: str, quantity: str, variable: str, measure: str, theorem: str, *exact: Column
) -> CatalogueEntry:
    """For a bound on a risk, which the lecture does not solve for the number of examples."""
    columns = (Column("printed", "least", _SIZES, theorem, -2), *exact)
    at_size = tuple(replace(column, kind="value") for column in columns)
    explicit = Column("explicit", "size", _SIZES, theorem)
    return CatalogueEntry(name, f"examples {quantity}", variable, (*columns, explicit), measure, at_size)


def _calls(name: str, quantity: str, line: int) -> CatalogueEntry:
    columns = (
        Column(depth.label, "value", HADDAD / "reclearn.deriv", "reclearn_calls", line, (("k", depth),))
        for depth in (_DEPTH, _EXACT_DEPTH)
    )
    return CatalogueEntry(name, quantity, "", tuple(columns))


BOUNDS = (
    _haddad("finite-class", "learn a class of H hypotheses", "finite_class", "finite_size"),
    _haddad("thresholds", "learn a threshold", "thresholds", "threshold_size"),
    _haddad("hoeffding", "estimate one error within eps", "hoeffding", "hoeffding_size"),
    _haddad("conjunctions", "learn a conjunction on n variables", "conjunctions", "conj_size"),
    _haddad(
        "3cnf",
        "learn a 3CNF formula on n variables",
        "three_cnf",
        "three_cnf",
        Column("exact", "least", _SIZES, "three_cnf_exact"),
    ),
    _risk(
        "vc",
        "to learn a class of VC dimension d",
        "m",
        "the error",
        "vc_size",
        Column("exact", "least", _SIZES, "vc_size_with_sauer_sum"),
        Column("sharper", "least", _SIZES, "vc_size_with_sharper_tail"),
    ),
    sample_size(
        "dictionary",
        "examples for an excess risk of eps among M classifiers",
        GIRAUD / "finite_dictionary.deriv",
        "finite_dictionary_size",
        "n",
    ),
    _risk(
        "vc-excess", "for an excess risk of eps, in VC dimension V", "n", "the excess risk", "vc_excess_size"
    ),
    _risk(
        "vc-deviation", "for a deviation of eps, in VC dimension V", "n", "the deviation", "vc_deviation_size"
    ),
    _risk(
        "srm", "to come within eps of one of K classes, of VC dimension V", "n", "the excess risk", "srm_size"
    ),
    CatalogueEntry(
        "networks",
        "the most points that a network of s nodes of VC dimension d can shatter",
        "m",
        (
            Column("printed", "below", HADDAD / "networks.deriv", "network_vc", -1),
            Column("solved", "greatest", _NETWORKS, "network_shatters", -1),
            Column("exact", "greatest", _NETWORKS, "network_shatters", 1),
        ),
    ),
    sample_size("midlearn-k", "MidLearn's calls to the weak learner", _MIDLEARN, "midlearn_k", "k"),
    CatalogueEntry(
        "midlearn-m",
        "MidLearn's test examples, with k as printed",
        "m",
        (_TEST_SIZE, replace(_TEST_SIZE, label="exact", kind="least")),
    ),
    CatalogueEntry("reclearn-depth", "the depth of RecLearn's recursion", "k", (_DEPTH, _EXACT_DEPTH)),
    _calls("reclearn-leaves", "RecLearn's calls to MidLearn", 0),
    _calls("reclearn-calls", "the calls to RecLearn", -1),
    CatalogueEntry(
        "reclearn-draws",
        "the mean number of draws behind one example at RecLearn's deepest level",
        "",
        (
            Column("printed", "value", _COST, "depth_bound", -1),
            Column("exact", "value", _COST, "nested_cost_product", 0, (("i", _EXACT_DEPTH),)),
        ),
    ),
)
