"""A printed term reads back the same, and no input crashes the reader."""

from contextlib import suppress
from fractions import Fraction

from hypothesis import given, settings
from hypothesis import strategies as st

from pacsym.errors import InputError
from pacsym.language.reader import parse_document
from pacsym.notation.latex import to_latex
from pacsym.notes.claims import parse_latex_claim
from pacsym.notes.convert.to_deriv import to_deriv
from pacsym.report.mathml import to_mathml
from pacsym.terms.logic import exists_in, forall_in
from pacsym.terms.term import INFINITY, RELATIONS, app, num, var
from pacsym.terms.types import EVENT, INT, RANDOM, REAL, function_type
from pacsym.theories.exponentials import E
from pacsym.theories.reals import PI
from tests.notes.documents import read, steps

SORTS = {
    **dict.fromkeys(
        ("x", "d", "T", "eps", "eps'", "beta_1", "w01", "R_hat_n", "h_star", "rate", "max_gap"), "real"
    ),
    **{"n": "int", "m": "int", "A": "event", "B": "event", "X": "random"},
    **{"f": "real -> real", "g": "real, real -> real", "a": "int -> real"},
}
F, G, FAMILY = (
    var("f", function_type((REAL,), REAL)),
    var("g", function_type((REAL, REAL), REAL)),
    var("a", function_type((INT,), REAL)),
)
INDEX, POINT = var("i", INT), var("t")
UNARY = ("neg", "exp", "log", "log2", "sqrt", "abs", "floor", "ceil", "factorial", "tanh", "erf")
BINARY = ("+", "-", "*", "*", "/", "^", "min", "max", "logb", "binomial")

integers = st.sampled_from([num(0), num(1), num(12), var("n", INT), var("m", INT) + 1])
leaves = integers | st.sampled_from(
    [E, PI, num(Fraction("0.25")), *(var(name) for name, sort in SORTS.items() if sort == "real")]
)
relations = st.sampled_from(sorted(RELATIONS))


def parse_latex_formula(text, sorts):
    return parse_latex_claim(f"${text}$", sorts=sorts).claim.goal


def events(numbers):
    atoms = st.sampled_from([var("A", EVENT), var("B", EVENT)])
    atoms |= st.builds(app, relations, st.just(var("X", RANDOM)), numbers)
    member = app("<", app("call", FAMILY, INDEX), var("X", RANDOM))
    atoms |= st.builds(
        lambda quantify, high: quantify(INDEX, num(1), high, member),
        st.sampled_from([forall_in, exists_in]),
        integers,
    )
    return st.recursive(
        atoms,
        lambda inner: (
            st.builds(app, st.just("not"), inner)
            | st.builds(app, st.sampled_from(["and", "or", "implies"]), inner, inner)
        ),
        max_leaves=3,
    )


def compounds(smaller):
    # A closure keeps the description of the strategy short.
    numbers = st.composite(lambda draw: draw(smaller))()
    indexed = st.builds(
        lambda op, term: app(op, term, app("call", FAMILY, INDEX)), st.sampled_from("+*/^"), numbers
    )
    binders = st.sampled_from(["sum", "prod", "maximum", "minimum", "argmin"])
    return st.one_of(
        st.builds(app, st.sampled_from(UNARY), numbers),
        *[st.builds(app, st.sampled_from(BINARY), numbers, numbers)] * 3,
        st.builds(app, st.just("call"), st.just(F), numbers),
        st.builds(app, st.just("call"), st.just(G), numbers, numbers),
        st.builds(app, binders, st.just(INDEX), indexed, integers, integers),
        st.builds(lambda body, low: app("sum", INDEX, body, low, INFINITY), indexed, integers),
        st.builds(lambda body, low: app("integral", POINT, body * POINT, low, INFINITY), numbers, numbers),
        st.builds(
            lambda k, start: app("iterate", var("y"), app("call", F, var("y")), k, start), integers, numbers
        ),
        st.builds(lambda term: app("E", var("X", RANDOM) * term), numbers),
        st.builds(app, st.just("Pr"), events(numbers)),
        st.builds(app, st.just("given"), events(leaves), events(leaves)),
    )


terms = st.recursive(leaves, compounds, max_leaves=8)


@settings(derandomize=True, deadline=None, max_examples=250)
@given(st.builds(app, relations, terms, terms))
def test_a_printed_term_reads_back_the_same(formula):
    assert parse_latex_formula(to_latex(formula), SORTS) is formula
    assert "<code>" not in to_mathml(formula)


def test_names_that_would_look_alike_are_printed_apart():
    formula = app("<", var("eps") + var("w1"), var("varepsilon") + var("w_1"))
    assert (
        parse_latex_formula(to_latex(formula), dict.fromkeys(("eps", "varepsilon", "w1", "w_1"), "real"))
        is formula
    )


def test_accents_and_greek_letters_in_names_are_spelt_for_pdflatex():
    formula = app("<", var("é") + var("coût_max"), var("Δt"))
    latex = to_latex(formula)
    assert latex == r"\mathit{\textit{é}} + \mathit{co\textit{û}t\_max} < \mathit{{\Delta}t}"
    assert parse_latex_formula(latex, dict.fromkeys(("é", "coût_max", "Δt"), "real")) is formula
    assert "textit" not in to_mathml(formula)


def test_a_product_inside_a_product_is_printed_inside():
    inner = app("prod", var("j", INT), app("call", FAMILY, var("j", INT)), num(1), num(2))
    formula = app("<", app("prod", INDEX, app("call", FAMILY, INDEX) * inner, num(1), num(2)), num(1))
    assert parse_latex_formula(to_latex(formula), SORTS) is formula


FRAGMENTS = r"""
    x y n i e d P E X A f 0 1 12 0{,}5 + - / ^ _ ' ! , . : ; ( ) [ ] { } | \| & \\ $ # ~ < = := \le \ge
    \in \to \approx \frac \sqrt \binom \log \exp \max \sum \sum_{i=1}^n \prod_{i\le n} \int_0^1 \,dx
    \lim_{x\to\infty} \Pr \mathbb{E} \mathbb{1} \mathcal \mathbf \hat \text \text{if} \text{and} \quad
    \left \right \big \{ \} \lfloor \rfloor \dots \infty \forall \exists \implies \cup \wedge \neg \mid
    \bigcup \stackrel \underbrace \over \cal \top \alpha \begin{cases} \end{cases} \begin{aligned} \label
    \m \def \let \newcommand \input \iffalse \fi \only<1> é ≤ {x} {i} (x) [X] _i ^2 (X>t) |x| \{x\}
""".split()  # noqa: SIM905
fragments = st.lists(st.sampled_from(FRAGMENTS), max_size=9).map(" ".join)
lines = st.sampled_from(
    ["", "", "assume $%s$", "assume $x < %s$", "let $%s$ : real", "define $f(x) = %s$", "assume %s"]
)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(fragments, fragments, lines, fragments)
def test_any_input_is_read_or_refused(tmp_path_factory, left, right, line, hypothesis):
    comment = f"% pacsym: {line % hypothesis}\n" if line else ""
    body = f"\\def\\m#1{{#1^2}}\n{comment}\\begin{{align}} {left} \\le {right} \\end{{align}}"
    document = None
    with suppress(InputError):
        document = read(tmp_path_factory.getbasetemp(), body)
    for step in steps(document) if document else ():
        assert (step.formula is None) == bool(step.unread)
        assert step.formula is None or "<code>" not in to_mathml(step.formula)
    if document:
        # What was read is well sorted: the other reader takes it.
        converted = parse_document(to_deriv(document), document.path)
        assert len(steps(converted)) == sum(step.formula is not None for step in steps(document))
