"""The lectures' bounds by name. Each column points into a shipped theorem, which alone holds the formula."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal

from pacsym.errors import InputError
from pacsym.language.messages import did_you_mean

Kind = Literal["size", "least", "greatest", "below", "value"]


@dataclass(frozen=True)
class Column:
    """A theorem's lines are those of its chains, then the sides of its `show`s, that are plain numbers.

    - `size`: the least integer that meets the assumption `variable >= ...`.
    - `least`: the least variable from which the line is at most the last line.
    - `greatest`: the last variable at which the first line is at most the line.
    - `below`: the largest integer below the line. `value`: the line itself, rounded up.
    """

    label: str
    kind: Kind
    file: str
    theorem: str
    line: int = 0
    given: tuple[tuple[str, Column], ...] = ()  # variables of the theorem that another column supplies
    variable: str = ""  # if it is not the entry's
    start: int = 1


@dataclass(frozen=True)
class CatalogueEntry:
    """When the variable itself is set, `measure` and `at_size` replace `quantity` and `columns`."""

    name: str
    quantity: str
    variable: str
    columns: tuple[Column, ...]
    measure: str = ""
    at_size: tuple[Column, ...] = ()


_FAILURE = "the probability of failure"
_SIZES = "sharper/sample_sizes.deriv"


def _sample_size(
    name: str, quantity: str, variable: str, printed: Column, exact: Column | None = None
) -> CatalogueEntry:
    """For a chain that runs from the exact probability of failure through the printed one to delta."""
    exact = exact or replace(printed, label="exact", kind="least")
    at_size = (replace(exact, label="printed", kind="value", line=-2), replace(exact, kind="value"))
    return CatalogueEntry(name, quantity, variable, (printed, exact), _FAILURE, at_size)


def _size(file: str, theorem: str) -> Column:
    return Column("printed", "size", file, theorem)


def _risk(
    name: str, quantity: str, variable: str, measure: str, explicit: str, *exact: Column
) -> CatalogueEntry:
    """For a bound on a risk, which the lecture does not solve for the number of examples."""
    columns = (Column("printed", "least", _SIZES, explicit, -2), *exact)
    at_size = tuple(replace(column, kind="value") for column in columns)
    return CatalogueEntry(
        name, quantity, variable, (*columns, Column("explicit", "size", _SIZES, explicit)), measure, at_size
    )


_CALLS_OF_WEAK = Column("k", "size", "haddad/midlearn.deriv", "midlearn_k", variable="k")
_DEPTH = Column("printed", "size", "haddad/g_iterates.deriv", "g_iterate_count", variable="k", start=0)
_EXACT_DEPTH = replace(_DEPTH, label="exact", kind="least")
_NETWORKS = "sharper/networks.deriv"


def _calls(name: str, quantity: str, line: int) -> CatalogueEntry:
    columns = (
        Column(depth.label, "value", "haddad/reclearn.deriv", "reclearn_calls", line, (("k", depth),))
        for depth in (_DEPTH, _EXACT_DEPTH)
    )
    return CatalogueEntry(name, quantity, "", tuple(columns))


ENTRIES = (
    _sample_size(
        "finite-class",
        "examples to learn a class of H hypotheses",
        "m",
        _size("haddad/finite_class.deriv", "finite_size"),
    ),
    _sample_size(
        "thresholds", "examples to learn a threshold", "m", _size("haddad/thresholds.deriv", "threshold_size")
    ),
    _sample_size(
        "hoeffding",
        "examples to estimate one error within eps",
        "m",
        _size("haddad/hoeffding.deriv", "hoeffding_size"),
    ),
    _sample_size(
        "conjunctions",
        "examples to learn a conjunction on n variables",
        "m",
        _size("haddad/conjunctions.deriv", "conj_size"),
    ),
    _sample_size(
        "3cnf",
        "examples to learn a 3CNF formula on n variables",
        "m",
        _size("haddad/three_cnf.deriv", "three_cnf"),
        Column("exact", "least", _SIZES, "three_cnf_exact"),
    ),
    _risk(
        "vc",
        "examples to learn a class of VC dimension d",
        "m",
        "the error",
        "vc_size",
        Column("exact", "least", _SIZES, "vc_size_with_sauer_sum"),
        Column("sharper", "least", _SIZES, "vc_size_with_sharper_tail"),
    ),
    _sample_size(
        "dictionary",
        "examples for an excess risk of eps among M classifiers",
        "n",
        _size("giraud/finite_dictionary.deriv", "finite_dictionary_size"),
    ),
    _risk(
        "vc-excess",
        "examples for an excess risk of eps, in VC dimension V",
        "n",
        "the excess risk",
        "vc_excess_size",
    ),
    _risk(
        "vc-deviation",
        "examples for a deviation of eps, in VC dimension V",
        "n",
        "the deviation",
        "vc_deviation_size",
    ),
    _risk(
        "srm",
        "examples to come within eps of one of K classes, of VC dimension V",
        "n",
        "the excess risk",
        "srm_size",
    ),
    CatalogueEntry(
        "networks",
        "the most points that a network of s nodes of VC dimension d can shatter",
        "m",
        (
            Column("printed", "below", "haddad/networks.deriv", "network_vc", -1),
            Column("solved", "greatest", _NETWORKS, "network_shatters", -1),
            Column("exact", "greatest", _NETWORKS, "network_shatters", 1),
        ),
    ),
    _sample_size(
        "midlearn-k", "MidLearn's calls to the weak learner", "k", replace(_CALLS_OF_WEAK, label="printed")
    ),
    CatalogueEntry(
        "midlearn-m",
        "MidLearn's test examples, with k as printed",
        "m",
        (
            Column(
                "printed",
                "size",
                "haddad/midlearn.deriv",
                "midlearn_confidence",
                given=(("k", _CALLS_OF_WEAK),),
            ),
            Column(
                "exact",
                "least",
                "haddad/midlearn.deriv",
                "midlearn_confidence",
                given=(("k", _CALLS_OF_WEAK),),
            ),
        ),
    ),
    CatalogueEntry("reclearn-depth", "the depth of RecLearn's recursion", "k", (_DEPTH, _EXACT_DEPTH)),
    _calls("reclearn-leaves", "RecLearn's calls to MidLearn", 0),
    _calls("reclearn-calls", "the calls to RecLearn", -1),
    CatalogueEntry(
        "reclearn-draws",
        "the mean number of draws behind one example at RecLearn's deepest level",
        "",
        (
            Column("printed", "value", "haddad/reclearn_cost.deriv", "depth_bound", -1),
            Column(
                "exact",
                "value",
                "haddad/reclearn_cost.deriv",
                "nested_cost_product",
                0,
                (("i", _EXACT_DEPTH),),
            ),
        ),
    ),
)


_SPELLINGS = {"ε": "eps", "ϵ": "eps", "epsilon": "eps", "δ": "delta"}


def parameter_named(name: str) -> str:
    return _SPELLINGS.get(name, name)


def entry_named(name: str) -> CatalogueEntry:
    """By its own name, or by that of the theorem behind its first column."""
    entries = {entry.name: entry for entry in ENTRIES}
    aliases = {entry.columns[0].theorem.replace("_", "-"): entry for entry in ENTRIES} | entries
    if (entry := aliases.get(name.strip().lower().replace("_", "-"))) is None:
        raise InputError(
            f"no bound is named {name!r}", hint=did_you_mean(name, entries) or "'pacsym bound' lists them"
        )
    return entry
