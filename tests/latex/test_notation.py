"""Everyday notation is read rightly or not at all."""

import pytest

from pacsym.errors import Place
from pacsym.latex.expressions import read_number
from pacsym.latex.layout import read_nodes
from pacsym.latex.nodes import walk
from pacsym.latex.scope import Scope
from pacsym.latex.tokens import Source, tokenize
from pacsym.terms.printer import to_text
from tests.latex.notes import read, readings
from tests.latex.test_formulas import table

MOMENTS = table(r"""
\mathrm{Cov}(X, Y) = \operatorname{cov}[Y, X] ==> Cov(X, Y) = Cov(Y, X)
\text{var}(X) + 2abCov(X, Y) \ge \mathbb{V}[X] + a + b ==> Var(X) + 2*a*b*Cov(X, Y) >= Var(X) + a + b
Var(X) = cov(X, X) ==> Var(X) = Cov(X, X)
\mathrm{Cov}(X, Y \mid Z) = \mathrm{Cov}(X) ==> ⟦\mathrm{Cov}(X, Y \mid Z)⟧ = ⟦\mathrm{Cov}(X)⟧
""")

VECTORS = table(r"""
A\mathbf{x} = -2\mathbf{x}A c ==> ⟦A\mathbf{x}⟧ = -2*⟦\mathbf{x}A⟧*c
a(\mathbf{x} + \mathbf{y})/2 = \frac{a\mathbf{x}}{N} ==> a*(⟦\mathbf{x}⟧ + ⟦\mathbf{y}⟧)/2 = a*⟦\mathbf{x}⟧/N
\mathbf{x}^2 \ge (1 + \mathbf{A})^{-1} ==> ⟦\mathbf{x}^{2}⟧ >= ⟦(1 + \mathbf{A})^{-1}⟧
\frac{1}{\mathbf{A}} = 1/\mathbf{A} ==> ⟦\frac{1}{\mathbf{A}}⟧ = ⟦1/\mathbf{A}⟧
e^{\mathbf{A}} = \sqrt{\mathbf{A}} ==> ⟦e^{\mathbf{A}}⟧ = ⟦\sqrt{\mathbf{A}}⟧
\mathbf{A}\,\mathbb{E}[\mathbf{B}] = 0 ==> ⟦\mathbf{A}\mathbb{E}[\mathbf{B}]⟧ = 0
\mathbf{A} \sum_{i=1}^n \mathbf{B} = 0 ==> ⟦\mathbf{A}\sum_{i = 1}^{n} \mathbf{B}⟧ = 0
\mathrm{Var}(\mathbf{x}) = 0 ==> ⟦\mathrm{Var}(\mathbf{x})⟧ = 0
(y - \lambda w^\top x)^2 \ge (A^\top B)^2 ==> (y - lambda*⟦w^{\top}x⟧)^2 >= ⟦(A^{\top}B)^{2}⟧
f(\mathbf{x}) \ln g(\mathbf{x}) \le 1 ==> f(⟦\mathbf{x}⟧)*log(g(⟦\mathbf{x}⟧)) <= 1
\Pr(\mathbf{x} \le t) \le 1 ==> Pr(⟦\mathbf{x} \le t⟧) <= 1
\# A = \operatorname{card}(A)^2 ==> ⟦\lvert A \rvert⟧ = ⟦\lvert A \rvert⟧^2
""")


@pytest.mark.parametrize(("latex", "expected"), MOMENTS + VECTORS)
def test_reading(tmp_path, latex, expected):
    assert " ;; ".join(readings(read(tmp_path, rf"\[ {latex} \]"))) == expected


def read_marked(latex, flag):
    """The term and the known facts, when A and B bear the flag."""
    nodes, scope = read_nodes(tokenize(Source(latex, Place()))), Scope()
    for node in walk(nodes):
        setattr(node, flag, node.text in ("A", "B"))
    return to_text(read_number(nodes, scope, nodes[0])), [to_text(fact) for fact in scope.found("fact")]


def test_bars_around_a_set_are_its_size_and_around_a_matrix_may_be_negative():
    assert read_marked("|A|", "vector") == (r"⟦\lvert A \rvert⟧", [r"0 <= ⟦\lvert A \rvert⟧"])
    assert read_marked("|A|", "matrix") == (r"⟦\lvert A \rvert⟧", [])


def test_only_different_members_of_an_unknown_set_keep_their_order():
    assert read_marked("2 A B + A A^2 + c B", "unordered")[0] == "2*⟦AB⟧ + A*A^2 + c*B"
