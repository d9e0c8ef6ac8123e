"""Reading vectors and matrices, and what is said when they are misused."""

import re
from pathlib import Path

import pytest

from pacsym.errors import InputError
from pacsym.language.formulas import parse_claim, parse_formula
from pacsym.language.reader import parse_document
from pacsym.notation.spellings import MATRIX_OPERATORS, word_for
from pacsym.notation.text import to_text
from pacsym.terms.core import core, expanded
from tests.matrix_terms import TYPES, VARIABLES

LETS = "".join(f"  let {name} : {type}\n" for name, type in TYPES.items())
PRELUDE = """
define J(d : int, z : vector(d)) = norm(z)^2 + d
define cost(m : int, d : int, Z : matrix(m, d), z : vector(d)) = norm(Z*z)^2 + m - d
define shifted(d : int, t, z : vector(d)) = norm(z) + t
define I(k : int) = identity(k)
cited lemma
  source "a book"
  let k : int
  let u : vector(k)
  let h : vector(k) -> real
  let v : int -> vector(k)
  show h(u) >= h(v(1))
"""


def step_of(text):
    return parse_document(f"{PRELUDE}theorem t\n{LETS}  show {text}", Path("t.deriv")).blocks[-1].steps[0]


@pytest.mark.parametrize(
    ("short", "long"),
    [
        ("A^-1 = A^(-1)", "inverse(A) = inverse(A)"),
        ("norm(x, 2) = frobenius(x)", "norm(x) = norm(x)"),
        ("0 - x = 0 and 0 != A", "zeros(d) - x = zeros(d, 1) and zeros(d, d) != A"),
        ("f(0) = dot(0, grad(f, 0))", "f(zeros(d)) = dot(zeros(d), grad(f, zeros(d)))"),
        ("if(c < 1, 0, x) = if(c < 1, x, 0)", "if(c < 1, zeros(d), x) = if(c < 1, x, zeros(d))"),
        ("x in ball(0, 1) and 0 in K", "x in ball(zeros(d), 1) and zeros(d) in K"),
        ("project(b, ball(0, 1)) = b", "project(b, ball(zeros(m), 1)) = b"),
        ("grad(l(n), y) = y", "grad(l(n, x), x, y) = y"),
        ("trace(transpose(x)*y) = 1", "trace([transpose(x)*y]) = 1"),
        ("-x[1]^2 = 1", "-((x[1])^2) = 1"),
        ("[1,0] = [0,\n 1]", "[1, 0] = [0, 1]"),
        ("identity(10^6) = identity(1e6)", "identity(1000000) = identity(1000000)"),
    ],
)
def test_short_forms(short, long):
    assert parse_formula(short, VARIABLES) is parse_formula(long, VARIABLES)


@pytest.mark.parametrize(
    ("text", "type"),
    [
        ("transpose(x)*A*y", "real"),
        ("x*transpose(b)", "matrix(d, m)"),
        ("r*x", "vector(1)"),
        ("x*o", "vector(d)"),
        ("o^2", "vector(1)"),
        ("[x, y]", "matrix(2, d)"),
        ("A*X", "random vector(d)"),
        ("Cov(X, b)", "matrix(d, m)"),
    ],
)
def test_shapes(text, type):
    assert repr(parse_formula(f"{text} = {text}", VARIABLES).args[0].type) == type


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("x + A = x", "matrix(d, d) ... vector(d)"),
        ("x = b", "vector(m) ... vector(d)"),
        ("A*M = M", "matrix(d, d) cannot multiply type matrix(m, d) ... transpose"),
        ("transpose(x)*b = c", "matrix(1, d) cannot multiply type vector(m)"),
        ("x*y = c", "dot(x, y)"),
        ("x^2 = c", "norm(x)^2"),
        ("A^T = A", "transpose(A)"),
        ("A.T = A", "transpose(A)"),
        ("A^n = A", "a numeral"),
        ("A^(1/2) = A", "whole numeral"),
        ("1/A = A", "inverse(A)"),
        ("x/y = c", "norm(x)"),
        ("x <= y", "psd(B - A)"),
        ("A + 1 = A", "c*identity(d)"),
        ("1 = x", "vector(c, i, d)"),
        ("r*x >= 0", "(A*x)[1]"),
        ("abs(x) = c", "norm(x)"),
        ("tr(A) = c", "trace(A)"),
        ("det(M) = c", "matrix(m, d) ... square"),
        ("norm(A, 1) = c", "frobenius(A)"),
        ("norm(x, 3) = c", "1, 2 or oo"),
        ("Var(X) = c", "Cov(X)"),
        ("K = ball(0, 1)", "zeros(d)"),
        ("sum(w(i), i, 1, oo) = x", "must be finite"),
        ("E(norm(z - E(z)), z, D) = 0", "inner E ... takes z as fixed"),
        ("E(trace(Cov(z)), z, D) = 0", "inner Cov"),
        ("grad(f(x), x) = x", "function of a vector"),
        ("grad(f, b) = x", "vector(m) ... vector(d)"),
        # Sizes
        ("identity(c) = A", "not an int variable"),
        ("identity(d + 1) = A", "int variable or a numeral"),
        ("identity(0) = A", "from 1 to"),
        ("forall k in 1..n: trace(I(k)) = k", "'k' is a size"),
        ("trace(I(n - 1)) = 1", "'k' of 'I' is a size"),
        ("trace(I(0)) = 0", "'k' of 'I' is a size"),
        ("J(0) = d", "no argument tells the size 'd'"),
        ("convex(shifted(1))", "no argument tells the size 'd' ... map("),
        ("J(d, x) = 1", "takes 1 argument"),
        ("cost(M, b) = 1", "vector(m) ... vector(d)"),
        # Square brackets
        ("A[1] = x", "A[i, j]"),
        ("A[1][2] = c", "A[i, j]"),
        ("x[1,5] = c", "decimal point"),
        ("[0,5, 1] = [1, 2, 3]", "decimal comma"),
        ("x(1) = c", "x[...]"),
        ("w[1] = x", "w(...)"),
        ("2*[c + 1] = 1", "only round brackets group"),
        ("x*[x + y] = A", "only round brackets group"),
        ("c in [0, 1]", "interval"),
        ("[[1, 2], [3, 4, 5]] = A", "vector(3) ... vector(2)"),
        ("[1, 2) = x", "write ']'"),
    ],
)
def test_an_error_says_what_to_write(text, words):
    with pytest.raises(InputError, match=".*".join(map(re.escape, words.split(" ... ")))):
        step_of(text)


@pytest.mark.parametrize(
    ("use", "meaning"),
    [
        ("J(b) = J([1, 2])", "norm(b)^2 + m = norm([1, 2])^2 + 2"),
        ("cost(transpose(M), b) = 0", "norm(transpose(M)*b)^2 + d - m = 0"),
        ("cost(M, 0) = 0", "norm(M*zeros(d))^2 + m - d = 0"),
        ("grad(J, b) = b", "grad(norm(x)^2 + m, x, b) = b"),
        ("grad(shifted(c), b) = b", "grad(norm(x) + c, x, b) = b"),
        ("convex(cost(M))", "convex(map(norm(M*x)^2 + m - d, x, vector(d)))"),
        ("I(d) = A", "identity(d) = A"),
    ],
)
def test_a_call_leaves_out_the_sizes(use, meaning):
    formula = step_of(use).formula
    assert to_text(expanded(formula)) == meaning
    assert step_of(to_text(formula)).formula is formula


@pytest.mark.parametrize(
    ("values", "types"),
    [
        ("u = A*x, h = f", ["vector(d)", "vector(d) -> real"]),
        ("h = z -> norm(z), u = b", ["vector(m) -> real", "vector(m)"]),
        ("h = z -> dot(z, b)", ["vector(m) -> real"]),
        ("k = m, h = z -> norm(z)", ["int", "vector(m) -> real"]),
        ("v = i -> i*[1, 0]", ["int -> vector(2)"]),
        ("v = w", ["int -> vector(d)"]),
        ("u = b, h = J", ["vector(m)", "vector(m) -> real"]),
        ("u = 0, h = f", ["vector(d)", "vector(d) -> real"]),
    ],
)
def test_a_hint_takes_vectors_and_functions_of_them(values, types):
    (hint,) = step_of(f"c <= 1 by lemma({values})").hints
    assert [repr(value.type) for _, value in hint.values] == types


def test_a_claim_assumes_that_each_size_is_positive():
    claim = parse_claim(
        "trace(identity(n)) >= norm(x)", ["n < 5"], {"d": "int", "n": "int", "x": "vector(d)"}
    )
    assert list(map(to_text, claim.assumptions)) == ["1 <= d", "1 <= n", "n < 5"]


@pytest.mark.parametrize(
    "word", sorted({*filter(str.isidentifier, map(word_for, MATRIX_OPERATORS)), "matrix"})
)
def test_no_new_word_is_reserved(word):
    source = f"""
define {word}(s, t) = s + t
theorem as_a_definition
  show {word}(1, 2) = 3
theorem as_a_variable
  let {word} : int
  let x : vector({word})
  show x[{word}] = {word}
theorem as_a_function
  let {word} : real -> real
  show {word}(1) = 1
theorem as_a_type
  let {word} : type
  let a : {word}
  show a in all({word})
"""
    lefts = [block.steps[0].formula.args[0] for block in parse_document(source, Path("t.deriv")).blocks]
    assert [left.op for left in lefts] == ["defined", "entry", "call", "var"]
    assert [v.name for v in parse_claim(f"{word} >= 0").variables] == [word]


def test_a_parameter_or_an_index_may_have_the_name_of_a_size():
    text = """
define ones(d : int, z : vector(d)) = vector(1, i, d)
define shift(n : int, z : vector(n), i : int) = norm(z) + n + i
theorem t
  let d, i : int
  let x : vector(i)
  let y : vector(d)
  let p : vector(2)
  define f(d : int, z : vector(d)) = norm(z) + norm(y)
  show f(p) >= dot(ones(x), x) + shift(x, i - 1)
"""
    step = parse_document(text, Path("t.deriv")).blocks[-1].steps[0]
    assert {variable.name for variable in core(step.formula).free} == {"d", "i", "x", "y", "p"}


def test_a_size_is_checked_in_an_argument_that_is_ignored():
    text = """
define one(t) = 1
define I(k : int) = one(1/trace(identity(k)))
theorem t
  show I(-2) = 1
"""
    with pytest.raises(InputError, match="is a size"):
        parse_document(text, Path("t.deriv"))


@pytest.mark.parametrize(
    "text",
    ["((A^64)^64)^64 = A", f"norm({[1] * 2000}) >= 0", "Var(" * 20 + "R" + "*R)" * 20 + " >= 0"],
    ids=len,
)
def test_a_short_formula_that_unfolds_too_far_is_refused(text):
    with pytest.raises(InputError, match="more than 200,000 symbols"):
        parse_claim(text, [], {"d": "int", "A": "matrix(d, d)", "R": "random"})


def test_nested_gradients_are_printed_as_they_were_written():
    text = "norm(z0)^2"
    for n in range(30):
        text = f"dot(grad(exp({text}), z{n}, {f'z{n + 1}' if n < 29 else 'x'}), x)"
    assert to_text(parse_formula(f"{text} = 0", VARIABLES)) == f"{text} = 0"


def test_the_gradient_of_an_applied_map_is_printed_as_that_of_the_map():
    term = parse_formula("grad(apply(map(norm(z)^2, z, vector(d)), x), x, y) = y", VARIABLES)
    assert to_text(term) == "grad(map(norm(z)^2, z, vector(d)), y) = y"
