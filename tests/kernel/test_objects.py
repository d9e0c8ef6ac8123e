"""Type variables, and the terms that mention them, under substitution and in storage."""

import pytest

from pacsym.kernel import Rejected, verify
from pacsym.kernel.storage import dump_terms, load_terms
from pacsym.terms.logic import equal
from pacsym.terms.substitution import SubstitutionError, alpha_normal, substitute
from pacsym.terms.term import ONE, app, type_term, var
from pacsym.terms.types import INT, REAL, Type
from tests.kernel.building import VARIABLES, assume, formula, infer, number
from tests.kernel.test_rules import using
from tests.kernel.test_storage import through_json

T, a, b, x, y, n = (VARIABLES[name] for name in "Tabxyn")


def test_a_retyped_bound_variable_captures_nothing():
    general = formula("forall x : T, x = a")
    assert alpha_normal(substitute(general, {T: type_term(REAL), a: x})) is alpha_normal(
        formula("forall z : real, z = x")
    )
    # Here the name is taken by a variable that the substitution leaves alone.
    beside = app("forall", var("x", a.type), app("<", x, ONE))
    assert substitute(beside, {T: type_term(REAL)}).free == {x}


def test_sameness_of_numbers_becomes_an_equation():
    assert substitute(formula("a = b"), {T: type_term(REAL), a: x, b: n}) is formula("x = n")


def test_an_integer_for_a_real_leaves_a_set_of_reals():
    for text in ("singleton(x)", "image(x, i, range(1, 2))"):
        collection = formula(f"finite({text})").args[0]
        assert substitute(collection, {x: ONE}).type is Type("set", (REAL,))


@pytest.mark.parametrize(
    "values",
    [{T: type_term(INT)}, {T: type_term(INT), a: x, b: n}, {T: type_term(INT), a: a, b: b}, {a: n}, {T: n}],
)
def test_a_value_must_have_the_new_type(values):
    with pytest.raises(SubstitutionError):
        substitute(formula("a = b"), values)


def test_types_come_back_the_same():
    texts = ["H = empty(T)", "forall S : sample(set(T)), S = S", "E(g(z), z, D) = card(singleton(1, real))"]
    terms = [*map(formula, texts), T, type_term(VARIABLES["D"].type)]
    assert load_terms(through_json(dump_terms(terms))) == terms


TYPE, MEMBER, ONE_ROW = ["var", "T", "type"], ["member", [], [0]], ["num", "1"]


@pytest.mark.parametrize(
    "rows",
    [
        [["var", "a", MEMBER]],
        [["var", "n", "int"], ["var", "a", MEMBER]],
        [["var", "_", "int"], ["type", [0]], ["var", "a", ["member", [], [1]]]],
        *([["var", "H", ["set", parts, []]]] for parts in ([], ["formula"], ["type"], ["int", "int"])),
        [["var", "H", ["set", [["random", ["real"], []]], []]]],
        [["var", "F", ["->", ["int", "type"], []]]],
        [TYPE, ["type", [0]]],
        [ONE_ROW, ["type", [0]]],
        [["var", "_", "formula"], ["type", [0]]],
        [TYPE, ["and", []], ["forall", [0, 1]]],
        [TYPE, ["same", [0, 0]]],
        [["and", []], ["same", [0, 0]]],
        [TYPE, ["var", "a", MEMBER], ONE_ROW, ["same", [1, 2]]],
        [TYPE, ["var", "a", MEMBER], ["=", [1, 1]]],
        [["var", "H", ["set", ["int"], []]], ["var", "x", "real"], ["in", [1, 0]]],
        [["var", "H", ["set", ["real"], []]], ["var", "i", "int"], ["sum_over", [1, 1, 0]]],
        [["var", "x", "real"], ["var", "_", "int"], ["type", [1]], ["map", [0, 0, 2]]],
    ],
)
def test_an_ill_typed_row_is_refused(rows):
    with pytest.raises(Rejected, match=f"term {len(rows) - 1} is ill-typed|no earlier row"):
        load_terms({"terms": rows, "roots": [0]})


@pytest.mark.parametrize(
    ("premise", "sides"),
    [
        (
            "exists start : real, forall x : real, start <= x implies 1 = start",
            [app("limit", x, body) for body in (ONE, var("start"))],
        ),
        (
            "forall j in 0..1 - 1: 0 = j",
            [app("iterate", y, body, 1, 0) for body in (number("0"), var("j", INT))],
        ),
    ],
    ids=["limit", "iterate"],
)
def test_extensionality_binds_no_variable_of_the_second_body(premise, sides):
    with pytest.raises(Rejected):
        verify(*using(infer("extensionality", equal(*sides), assume(premise)), premise), {})
