"""When sin and its kin are the real functions, and when they stay unknown."""

import pytest

from pacsym.language.formulas import parse_formula
from pacsym.notation.latex import to_latex
from pacsym.terms.term import subterms
from tests.notes.documents import read, readings, steps
from tests.notes.outcomes import mismatches

TRIGONOMETRIC = {"sin", "cos", "tan", "arctan"}


def known_functions(document):
    formula = steps(document)[-1].formula
    return TRIGONOMETRIC & {part.op for part in subterms(formula)} if formula else set()


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (r"\sin^2 x + \cos^2 x = 1", "sin(x)^2 + cos(x)^2 = 1"),
        (r"\sin 2x = 2 \sin x \cos x", "sin(2*x) = 2*sin(x)*cos(x)"),
        (r"\sin x^2 \le \cos(x) y", "sin(x^2) <= cos(x)*y"),
        (r"\tan(\arctan x) = x", "tan(arctan(x)) = x"),
        (r"\cos 2 < \sin\frac{\pi}{6}", "cos(2) < sin(pi/6)"),
        (r"\sum_{i=1}^n \sin(x_i) \le n", "sum(sin(x(i)), i, 1, n) <= n"),
        (r"\mathbb{E}[\cos X] \le 1", "E(cos(X)) <= 1"),
    ],
)
def test_a_real_angle_in_radians(tmp_path, latex, expected):
    document = read(tmp_path, rf"\[ {latex} \]")
    assert readings(document) == [expected] and known_functions(document)


@pytest.mark.parametrize(
    "text",
    [
        r"\[ \sin^{-1} x \ge x \]",
        r"\[ \tan^{-1}(x) \le x \]",
        r"\[ \sin \omega t \le 1 \]",
        r"\[ \sin 30^\circ = \frac12 \]",
        r"\[ \sin 30° = \frac12 \]",
        r"\[ \sin 30 = \frac12 \]",
        r"\[ \sin 10 < 0.2 \]",
        r"\[ \cos(90 - x) = \sin x \]",
        r"\[ \arctan 1 = 45 \]",
        r"Let $\theta = 20$. \[ \sin\theta < \frac12 \]",
        r"Let $x \in [0, 180]$. \[ \sin x \ge 0 \]",
        r"Angles are in degrees. \[ \sin 1 < 0.02 \]",
        r"\[ (\cos x + i \sin x)^2 = \cos 2x + i \sin 2x \]",
        r"Let $z \in \mathbb{C}$. \[ |\sin z| \le 1 \]",
        r"Let $A$ be a matrix. \[ \cos(A) = 1 \]",
        r"\[ \cos(u, v) \le 1 \]",
        r"\[ \cos(n + 1)x \le 1 \]",
        r"Put $\cos(x) := 1 - x$. \[ \cos(1) = 0 \]",
        r"\[ \cos x := 1 - x \] Hence \[ \cos(1) = 0 \]",
        r"Define $\sin(x) = x^3$. Then \[ \sin(2) \le 1 \]",
        r"Define \[ \cos x = \frac{e^x + e^{-x}}{2}. \] Then \[ \cos 1 \le 1 \]",
        r"Let $\cos$ be an arbitrary function. \[ \cos(2) \le 1 \]",
        r"We take the branch of $\arctan$ with values in $(0, \pi)$. \[ \arctan(-1) > 0 \]",
        "% pacsym: define sin(x) = x^3\n\\[ \\sin(2) \\le 1 \\]",
        "% pacsym: let cos : real -> real\n\\[ \\cos(2) \\le 1 \\]",
        r"\[ \cos 2\pi \cdot 3 = 3 \]",
        r"\[ \sin (x + \pi)/2 \le 1 \]",
        r"\[ \sin (x + 1)^2 \ge 0 \]",
        r"\[ \sin(2 \cdot 15) = \frac12 \]",
        r"\[ \cos\frac{120}{2} = \frac12 \]",
        r"\[ \arctan(0.75) > 36 \]",
        r"A right angle is $90^\circ$. \[ \sin 4 < 0 \]",
        r"\renewcommand{\sin}{\operatorname{sen}} \[ \sin(x) \le 1 \]",
    ],
)
def test_what_may_mean_something_else_is_not_the_real_function(tmp_path, text):
    assert not known_functions(read(tmp_path, text))


def test_the_reason_for_an_unknown_function_is_noted(tmp_path):
    [step] = steps(read(tmp_path, r"\[ \sin 30 = \frac12 \]"))
    assert r"\sin is read as an unknown function, since angles may be in degrees" in step.notes


def test_a_wrong_identity_is_refuted_and_a_fact_about_some_angles_is_not(tmp_path):
    table = r"""
\[ \sin(x + y) = \sin x + \sin y \] ==> refuted
We get \[ \sin 2x = \sin x \cos x. \] ==> refuted
We get \[ \cos^2 x \le \cos x. \] ==> unproved
Le passage en polaire transforme les équations du bord en \[ \cos\theta = \sin\theta. \] ==> unproved
"""
    assert not mismatches(tmp_path, table)


def test_a_printed_product_reads_back_with_its_real_functions(tmp_path):
    formula = parse_formula("2*sin(x + 1)*y <= -cos(2*x)*y", {}, undeclared_are_real=True)
    assert steps(read(tmp_path, rf"\[ {to_latex(formula)} \]"))[0].formula is formula
