"""Terms are checked when they are built, and a theory can add types and operators with no change here."""

import pickle

import pytest

from pacsym.kernel import Proof, Rejected, verify
from pacsym.kernel.storage import dump_terms, load_terms
from pacsym.terms import operators, types
from pacsym.terms.claim import Claim
from pacsym.terms.core import core, define
from pacsym.terms.domains import definedness
from pacsym.terms.logic import eq, forall, le, lt
from pacsym.terms.substitution import SubstitutionError, alpha_normal, function, substitute
from pacsym.terms.term import Term, app, num, var
from pacsym.terms.types import (
    EVENT,
    FORMULA,
    INT,
    RANDOM,
    REAL,
    IllTyped,
    Mismatch,
    Type,
    declare_type,
    function_type,
    random_of,
)

x, y, d, n = var("x"), var("y"), var("d", INT), var("n", INT)
X, A, f = var("X", RANDOM), var("A", EVENT), var("f", function_type((REAL,), REAL))


@pytest.fixture
def signature():
    """What a test declares is forgotten after it."""
    tables = (operators.OPERATORS, operators.BINDERS, operators.OUTCOME_BINDERS, types._SHAPES)
    before = [table.copy() for table in tables]
    yield
    for table, saved in zip(tables, before, strict=True):
        table.clear()
        table.update(saved)


@pytest.fixture
def vector(signature):
    declare_type("vector", sizes=1)
    return lambda size: Type("vector", sizes=(size,))


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        (n * n - 1, "int"),
        (n / 2, "real"),
        (n**2, "int"),
        (app("ceil", x), "int"),
        (app("floor", X), "random int"),
        (lt(x, X), "event"),
        (app("given", A, lt(x, X)), "real"),
        (function((n, x), A), "int, real -> event"),
    ],
)
def test_a_term_has_its_type(term, expected):
    assert repr(term.type) == expected


@pytest.mark.parametrize(
    ("op", "args", "position", "found", "wanted"),
    [
        ("+", (x, lt(x, y)), 1, FORMULA, REAL),
        ("exp", (f,), 0, f.type, REAL),
        ("Pr", (X,), 0, RANDOM, EVENT),
        ("sum", (x, x, n, n), 0, REAL, INT),
        ("call", (f, A), 1, EVENT, REAL),
        ("independent", (n, X, n, X), 3, RANDOM, REAL),
    ],
)
def test_a_wrong_argument_is_named_with_both_types(op, args, position, found, wanted):
    with pytest.raises(Mismatch) as caught:
        Term(op, args)
    assert (caught.value.position, caught.value.found, caught.value.wanted) == (position, found, wanted)


@pytest.mark.parametrize(
    ("op", "args"),
    [
        ("exp", (x, y)),
        ("min", (x,)),
        ("cosec", (x,)),
        ("call", (x, y)),
        ("call", (f, x, y)),
        ("forall", (X, A)),
        ("forall", (f, A)),
        ("integral", (x + y, x, x, y)),
        ("lambda", (x, x, y)),
        ("num", ()),
    ],
)
def test_a_malformed_term_cannot_be_built(op, args):
    with pytest.raises(IllTyped):
        Term(op, args)


def test_a_lambda_binds_as_any_binder_does():
    value = function((x, n), x + n + y)
    assert value.free == {y}
    assert alpha_normal(value) is alpha_normal(function((var("z"), d), var("z") + d + y))
    assert alpha_normal(substitute(value, {y: x})) is alpha_normal(function((y, n), y + n + x))


def test_a_vector_is_no_number(vector):
    v = var("v", vector(d))
    with pytest.raises(Mismatch, match=r"found type vector\(d\) where type real is wanted"):
        v * v
    with pytest.raises(SubstitutionError):
        substitute(x * y, {x: v})
    assert repr(function_type((INT,), random_of(vector(d)))) == "int -> random vector(d)"


def test_substitution_sees_a_size(vector):
    v, w = var("v", vector(d)), var("w", vector(n))
    norm = var("norm", function_type((vector(d),), REAL))
    other = var("other", function_type((vector(n),), REAL))
    positive = le(0, app("call", norm, v))
    assert d in positive.free
    values = {d: n, norm: function((w,), app("call", other, w))}
    for wrong in ({d: n}, values, {**values, v: v}, {v: w}):
        with pytest.raises(SubstitutionError):
            substitute(positive, wrong)
    assert substitute(positive, {**values, v: w}) is le(0, app("call", other, w))
    each = substitute(forall(v, positive), values)
    assert alpha_normal(each) is alpha_normal(forall(w, le(0, app("call", other, w))))


def test_generalisation_sees_a_size(vector):
    v = var("v", vector(d))
    small = app("call", var("small", function_type((vector(d),), EVENT)), v)
    with pytest.raises(IllTyped, match="type of another"):
        forall(d, small)
    assumed = app("surely", small)
    step = Proof("arithmetic", le(d, d), (Proof("assume", assumed),), name="linear")
    with pytest.raises(Rejected, match="limits the variable"):
        verify(Claim((assumed,), forall(d, le(d, d))), Proof("generalize", forall(d, le(d, d)), (step,)), {})


def test_a_sized_type_is_stored_and_pickled(vector):
    v = var("v", function_type((INT,), random_of(vector(d + 1))))
    assert load_terms(dump_terms([v])) == [v] == [pickle.loads(pickle.dumps(v))]


def test_a_definition_means_its_body_and_has_its_domain(signature):
    define("logit", (x,), app("log", x / (1 - x)))
    define("variance", (X,), app("E", (X - app("E", X)) ** 2))
    assert core(app("logit", y)) is app("log", y / (1 - y))
    assert lt(0, y / (1 - y)) in definedness(core(app("logit", y))).args
    assert (app("logit", X).type, app("variance", X + x).type) == (RANDOM, REAL)


def test_a_definition_captures_no_variable(signature):
    define("triangle", (d,), app("sum", n, n, 1, d) + app("sum", n, d, 1, 2))
    assert n in core(app("triangle", n)).args[1].inside[0].free - {*core(app("triangle", n)).args[1].bound}


@pytest.mark.parametrize(
    ("name", "parameters", "body"),
    [
        ("exp", (x,), x),  # it would change what is proved already
        ("var", (x,), x),
        ("loose", (x,), x + y),  # then loose(0) would equal every number
        ("idle", (x, y), x),  # then idle(0, 1/0) would have a value
        ("twice", (x, x), x + y),
        ("pattern", (x + 1,), x),
        ("chancy", (), X),
    ],
)
def test_an_unsound_definition_is_refused(signature, name, parameters, body):
    with pytest.raises(IllTyped):
        define(name, parameters, body)


def test_a_defined_operator_needs_no_axiom(signature):
    define("double", (x,), x + x)
    goal = eq(app("double", y), num(2) * y)
    assert verify(Claim((), goal), Proof("arithmetic", core(goal), name="linear"), {}).lemmas == ()
