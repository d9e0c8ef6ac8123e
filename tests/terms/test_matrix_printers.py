"""Vectors and matrices as text, which reads back, and as LaTeX, MathML and Typst."""

import re
import shutil
import subprocess
import sys
from random import Random
from xml.etree import ElementTree

import pytest

from pacsym.language.formulas import parse_formula, parse_types
from pacsym.language.shadowing import unmistakable
from pacsym.notation.latex import lay_out, to_latex
from pacsym.notation.spellings import MATRIX_OPERATORS, word_for
from pacsym.notation.text import to_text
from pacsym.notation.typst import to_typst
from pacsym.report.mathml import to_mathml
from pacsym.report.wording import declarations
from pacsym.terms.core import core
from pacsym.terms.substitution import alpha_normal, retyped
from pacsym.terms.term import app, free_variables, subterms
from tests.matrix_terms import TYPES, VARIABLES, formulas

FLAT, NESTED = ([parse_formula(text, VARIABLES) for text in formulas(Random(0), depth)] for depth in (0, 2))
PRIMED = parse_formula("transpose(w'(1))*w'(2) = 0", parse_types({"w'": "int -> vector(2)"}))
TYPESET = [*FLAT, *NESTED[::4], *map(core, FLAT[::3]), PRIMED]


def test_each_formula_reads_back():
    assert MATRIX_OPERATORS - {part.op for part in subterms(*FLAT)} == {"mu_convex"}
    for formula in (*FLAT, *NESTED):
        assert parse_formula(to_text(formula), VARIABLES) is formula, to_text(formula)


def test_each_core_formula_reads_back_to_the_same_core():
    for formula in (core(formula) for formula in (*FLAT, *NESTED) if core(formula).size < 500):
        assert to_text(core(parse_formula(to_text(formula), VARIABLES))) == to_text(formula)


def test_a_product_with_one_entry_reads_back_as_a_matrix():
    product = app("times", app("transpose", VARIABLES["x"]), VARIABLES["y"])
    assert to_text(app("same", product, VARIABLES["o"])) == "[transpose(x)*y] = o"


def with_variables(term, names, variables):
    if term.op == "var":
        sizes = {VARIABLES[size]: variables[names[size]] for size in "dm"}
        return variables[names[term.name]] if VARIABLES.get(term.name) is term else retyped(term, sizes)
    return term.with_args(tuple(with_variables(arg, names, variables) for arg in term.args))


@pytest.mark.parametrize("seed", range(3))
def test_variables_may_be_named_like_the_new_words(seed):
    words = sorted({*filter(str.isidentifier, map(word_for, MATRIX_OPERATORS))} - {"vector", "norm", "map"})
    random = Random(seed)
    first = ["vector", "norm", "map"][seed:] + ["vector", "norm", "map"][:seed]
    names = dict(zip(TYPES, [*first, *random.sample(words, len(TYPES) - 3)], strict=True))
    variables = parse_types(
        {names[name]: re.sub(r"\b[dm]\b", lambda size: names[size[0]], type) for name, type in TYPES.items()}
    )
    for formula in FLAT:
        renamed = with_variables(formula, names, variables)
        shown = unmistakable([renamed])[renamed]
        declared = dict(line.split(" : ") for line in declarations(free_variables(shown)))
        back = parse_formula(to_text(shown), parse_types(declared))
        assert alpha_normal(back) is alpha_normal(shown), to_text(shown)


def test_mathml_has_no_latex_left():
    for formula in TYPESET:
        page = ElementTree.fromstring(f"<p>{to_mathml(formula)}</p>".replace("<wbr>", ""))
        assert page.find("code") is None and "\\" not in "".join(page.itertext())
    table = ElementTree.fromstring(to_mathml(parse_formula("symmetric([[1, 2], [3, 4]])")).split("<wbr>")[0])
    assert ["".join(row.itertext()) for row in table.iter("mtr")] == ["12", "34"]


def test_typst_takes_each_formula():
    source = "\n\n".join(f"$ {to_typst(lay_out(formula))} $" for formula in TYPESET)
    # In a process of its own: once Typst has started its threads, it hangs in any worker that is forked.
    code = "import sys, typst; typst.compile(sys.stdin.buffer.read(), ignore_system_fonts=True)"
    run = subprocess.run([sys.executable, "-c", code], input=source.encode(), capture_output=True)
    assert run.returncode == 0, run.stderr[-500:]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_pdflatex_takes_each_formula(tmp_path):
    body = "\n".join(rf"\[ {to_latex(formula)} \]" for formula in TYPESET)
    preamble = r"\documentclass{article}\usepackage{amsmath,amssymb}\begin{document}"
    (tmp_path / "all.tex").write_text(f"{preamble}\n{body}\n\\end{{document}}")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "all.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout[-500:]


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("dot(x, y)^2 <= norm(x, 1)^2", r"\langle x, y \rangle^{2} \le \lVert x \rVert_{1}^{2}"),
        ("transpose(A*B) = transpose(inverse(A))", r"(A B)^{\top} = (A^{-1})^{\top}"),
        ("A*(x + y) = x - (y - c*x)", r"A (x + y) = x - (y - c x)"),
        ("psd(A - B) or pd(A)", r"A - B \succeq 0 \vee A \succ 0"),
        ("lambda_max(A^2) = (A*x)[1]*A[1, n]", r"\lambda_{\max}(A^{2}) = (A x)_{1} A_{1, n}"),
        ("w(n + 1) = w(n) - c*grad(l(n), x)", r"w_{n + 1} = w_{n} - c \nabla l(n, x)"),
        ("grad(f, x)[1] = transpose(x)*-y", r"(\nabla f(x))_{1} = x^{\top} (-y)"),
        ("sum(A, i, 1, n)*x = y", r"\left( \sum_{i = 1}^{n} A \right) x = y"),
        ("transpose(outer(x, y)) = A*outer(x, y)", r"(x y^{\top})^{\top} = A (x y^{\top})"),
        ("[[1, 0]] != 0", r"\begin{pmatrix} 1 & 0 \end{pmatrix} \ne \mathbf{0}"),
        ("forall Z : matrix(m, d), Z = M", r"\forall Z \in \mathbb{R}^{m \times d} : Z = M"),
        ("smooth(f, c + 1)", r"f\text{ is }(c + 1)\text{-smooth}"),
        ("is_subgradient(f, project(x, K), y)", r"y \in \partial f(\Pi_{K}(x))"),
    ],
)
def test_usual_formulas_print_as_typed_and_as_in_a_textbook(text, latex):
    formula = parse_formula(text, VARIABLES)
    assert (to_text(formula), to_latex(formula)) == (text, latex)
