"""Vectors, matrices, suprema, draws and derivatives in notes."""

import json

import pytest

from tests.notes.documents import read, readings
from tests.notes.outcomes import check, mismatches

ARRAYS = r"""
\[ \|x - y\|^2 = \|x\|^2 - 2 x^\top y + \|y\|^2 \] ==> proved
\[ \|w - x\|^2 = w \cdot w - 2 w \cdot x + x \cdot x \] ==> proved
\[ \langle x, y \rangle = \|x\| \|y\| \] ==> refuted
\[ \forall x, y \in \R^d, \quad |x \cdot y| = |x|\,|y| \] ==> unproved
\[ \operatorname{tr}(A^\top B) = \operatorname{tr}(B^\top A) \] ==> proved
Let $A$ and $B$ be square matrices. Then \[ AB = BA. \] ==> refuted
\[ A\mathbf{x} = \mathbf{x}A \] ==> unread
Let $Q$ be an orthogonal matrix and $x \in \R^d$. Then \[ \|Qx\|^2 = \|x\|^2. \] ==> proved
Let $X \in \R^{n \times d}$. Then \[ X'X \succeq 0. \] ==> proved
Let $A$ and $A'$ be square matrices. Then \[ \operatorname{tr}(AA') \ge 0. \] ==> refuted
Let $A$ be a square matrix and $T \ge 1$ an integer. Then \[ \det(A^T) = \det(A). \] ==> unproved
We equip $\R^d$ with the $\ell_1$ norm. Then \[ \|u\|^2 = u^\top u. \] ==> unproved
Let $y$ be an $n$-dimensional vector. Then \[ y^\top y \ge 0. \] ==> proved
Let $u$ be the $N$-dimensional vector of ones. Then \[ u/N + u/N = 2u/N. \] ==> proved
Take a data vector $y$, known $n \times p$ matrix $X$. Then \[ 1 + y^\top y > 0. \] ==> proved
Let $p \in \R^N$. Then \[ \sum_{i=1}^N 2 p(i) \log p(i) = 2 \sum_{i=1}^N p(i) \log p(i). \] ==> proved
Let $A$ be a square matrix and $b \in \R^n$. Then \[ A 0_n + b = b. \] ==> proved
\[ 1 + \inf_{(y, m) \in C} w^\top y > \inf_{(y, m) \in C} w^\top y \] ==> proved
\[ x \circ s + (u \odot v - x \circ s) = u \odot v \] ==> proved
\[ (1 - \nabla^2 f(x))(1 - \nabla^2 f(y)) = (1 - \nabla^2 f(y))(1 - \nabla^2 f(x)) \] ==> unproved
Let $A, B \in \R^{n \times n}$. Then \[ (A^\top \otimes B)^2 \ge 0. \] ==> unproved
Let $A$ be a square matrix. Then \[ A \cdot 0 + A = A. \] ==> proved
Let $p \in \R^n$. Then \[ \sum_{i=1}^n p(i) = \frac{n(n+1)}{2} p. \] ==> unproved
Let $p \in \R^n$. Then \[ \sum_{i=1}^n p(i)^2 = \|p\|^2. \] ==> open
We have \[ (x - m)^\top (x - m) \ge 0. \] So \[ (x - m)^\top (x - m) = (x - m)(x - m). \] ==> proved unread
\[ u \circ v = v \circ u \] ==> open
\[ (u \circ v)(x + y) = (u \circ v)(x) + (u \circ v)(y) \] ==> open
\[ (A \otimes B)(C \otimes D) = (C \otimes D)(A \otimes B) \] ==> unproved
Let $x \in \R^d$. Then \[ \mathbf{1}^\top \mathbf{1} + \|x\| \ge 1. \] ==> unproved
"""
PROPERTIES = r"""
Let $M$ be a symmetric matrix. Then \[ M^\top = M. \] ==> proved
Let $M$ be a skew-symmetric matrix. Then \[ M^\top = M. \] ==> unproved
Let $M$ be a symmetric matrix. We drop the symmetry. Then \[ M^\top = M. \] ==> refuted
Let $G$ be an invertible matrix or the zero matrix. Then \[ \det(G) \ne 0. \] ==> unproved
Let $f$ be convex. Then \[ f(2) \le (f(0) + f(4))/2. \] ==> proved
Let $f$ be convex on $[0, 1]$. Then \[ f(2) \le (f(0) + f(4))/2. \] ==> unproved
Let $f$ be $L$-Lipschitz. Then \[ |f(a) - f(b)| \le L |a - b|. \] ==> proved
Let $f$ be locally $L$-Lipschitz. Then \[ |f(a) - f(b)| \le L |a - b|. \] ==> unproved
Let $g$ be the derivative of an $L$-Lipschitz function. Then \[ |g(a) - g(b)| \le L |a - b|. \] ==> unproved
Let $w$ be a minimiser of $f$. Then \[ f(w) \le f(0). \] ==> proved
Let $w$ be a local minimiser of $f$. Then \[ f(w) \le f(0). \] ==> unproved
Let $w$ be a minimiser of $f$ subject to $w \ge 1$. Then \[ f(w) \le f(0). \] ==> unproved
"""
DEPENDENCE = r"""
\[ \frac{d}{dx} (a x^2) = 2 a x \] ==> proved
\[ \nabla_w (w^\top x) = x \] ==> proved
Let $w$ denote the position at time $t$. Then \[ \frac{d}{dt}(t w) = w. \] ==> unproved
We have \[ y = x^2. \] Hence \[ \frac{d}{dx}(xy) = y. \] ==> unproved unproved
\[ \sup_{h \in H} (c + L(h)) = c + \sup_{h \in H} L(h) \] ==> proved
\[ \E_{x \sim p}[2 f(x)] = 2 \E_{x \sim p}[f(x)] \] ==> proved
\[ \min_{\mathbf{w}} (\|\mathbf{w}\|^2 + 2 w_1) \ge 2 w_1 \] ==> unproved
\[ \nabla_{\mathbf{w}} (\|\mathbf{w}\|^2 + \sum_{j=1}^d w_j^2) = 2 \mathbf{w} \] ==> unproved
\[ \frac{\partial}{\partial w_1} (w_1 + \|\mathbf{w}\|^2) = 1 \] ==> unproved
\[ \E_{\mathbf{a} \sim p}[f(\mathbf{a}) + a_1] = \E_{\mathbf{a} \sim p}[f(\mathbf{a})] + a_1 \] ==> unproved
Define $f(\mathbf{x}) = x_1 + x_2$. Then \[ f(\mathbf{u}) = f(\mathbf{v}). \] ==> unproved
\[ \E_i[a_i] = a_i \] ==> unproved
\[ T = O(n) + 2 (a + b) = O(n) + 2a + 2b \] ==> unproved proved
\[ n^2 + O(n) = n^2 \] ==> open
"""
MEANT_OTHERWISE = r"""
Let $w, x \in \R^d$. The boundary is the hyperplane \[ w^\top x = 0. \] ==> suspect
Let $w, x \in \R^d$. The perceptron updates \[ w = w + x. \] ==> suspect
Let $w, x \in \R^d$. Setting the gradient to zero gives \[ 2w = 3x. \] ==> suspect
Let $A$ and $B$ be square matrices. They commute, so \[ AB = BA. \] ==> suspect
Let $A \in \R^{n \times n}$. Then \[ |A| \ge 0. \] ==> suspect
\[ \frac{d}{dx} x^2 + x = 2x + 1 \] ==> suspect
We thus obtain the covariance matrix $S$, \[ S = \begin{pmatrix} 1 & 0 \\ 0 & 3 \end{pmatrix} \] ==> suspect
\section{A} Define $k(x, y) = xy$. \section{B} \[ k(x, y) = (xy + 1)^2 \] ==> unproved
As a function of $p$, the variance vanishes at both ends: \[ \Var(0) = \Var(2). \] ==> unproved
We know that \[ e^x + x = 3. \] Hence \[ (x + 1)^2 = x^2 + 1. \] ==> suspect suspect
\[ H_0: \theta = 0 \quad \text{versus} \quad H_1: \theta \ne 0 \] ==> hypothesis
\[ \min_x f(x) \text{ subject to } x = z \] Then \[ x = z. \] ==> hypothesis unproved
\[ 2x + 2 \overset{!}{=} 0 \iff x = -1 \] ==> proved
\[ 2x + 2 \overset{!}{=} 0 \] Hence \[ x^2 = 1. \] ==> unread suspect
\[ x = 1 \implies x^2 \overset{?}{=} 2 \] ==> unread
Consider \begin{align*} \text{subject to} \quad & x \ge 1 \\ & x \le 3 \end{align*} Then \[ x \le 4. \]
  ==> hypothesis hypothesis unproved
"""
LAWS = r"""
\[ X \sim N(m, s) \implies Y = 2X \sim N(2m, 4s) \] ==> open
Suppose that \[ X \mid Z, Y \sim N(0, 1). \] Then \[ \E[Y] = 0. \] ==> hypothesis unproved
Suppose that $X \mid Z, Y \sim N(0, 1)$. Then \[ \E[Y] = 0. \] ==> unproved
"""
# A slip that StatProofBook corrected in its commit 53e9097, restated, and the text as it is now.
CORRECTED = r"""
Let $|r| < 1$. We have \[ \ln \frac{1}{\sqrt{1 - r^2}} = -\frac12 \ln \ln (1 - r^2). \] ==> suspect
Let $|r| < 1$. We have \[ \ln \frac{1}{\sqrt{1 - r^2}} = -\frac12 \ln (1 - r^2). \] ==> proved
"""
TABLES = {
    "arrays": ARRAYS,
    "properties": PROPERTIES,
    "dependence": DEPENDENCE,
    "meant otherwise": MEANT_OTHERWISE,
    "laws": LAWS,
    "corrected": CORRECTED,
}


@pytest.mark.parametrize("name", TABLES)
def test_outcomes(tmp_path, name):
    assert mismatches(tmp_path, TABLES[name]) == []


def test_shapes_that_clash_are_a_slip_only_where_they_were_declared(tmp_path):
    step = r"\[ X^\top X w = X w \] Also \[ 1 + 1 = 2. \]"
    declared = r"Let $X \in \R^{3 \times 2}$ and $w \in \R^2$. Then " + step
    [[clash, rest]] = check(tmp_path, [declared])
    assert clash.steps[0].suspect.is_likely and "do not fit" in clash.steps[0].outcome.reason
    assert rest.verdict == "proved"
    assert readings(read(tmp_path, r"\[ \mathbf{x}^\top \mathbf{x} = \mathbf{x} \mathbf{x}^\top \]")) == [
        "unread"
    ]


def test_a_sign_from_another_font_keeps_its_meaning(tmp_path):
    font = r'\DeclareMathSymbol{\wide}{\mathrel}{symbols}{"29} \let\Rightarrow\wide '
    assert readings(read(tmp_path, font + r"\[ x > 1 \Rightarrow x > 0 \]")) == ["x > 1 implies x > 0"]


def test_a_statement_for_each_member_serves_only_for_members(tmp_path):
    lemma = r"""Let $\ell : H \times Z \to [0, 1]$, and let $S = (z_1, \dots, z_m)$ be the sample.
Put $R(h) = \E_{S \sim D^m}[\max(\ell(h, z_1), \ell(h, z_m))]$.
\begin{lemma}\label{b} For all $h \in H$, \[ R(h) \le 1/2. \] \end{lemma}
By Lemma~\ref{b}, \[ \sup_{h \in SET} R(h) \le 1/2. \]"""
    inside, outside = check(tmp_path, [lemma.replace("SET", members) for members in "HG"])
    assert inside[-1].steps[0].follows_from and outside[-1].verdict == "open"
    assert not outside[-1].steps[0].follows_from


def test_an_open_step_comes_with_a_line_that_may_close_it(pacsym, tmp_path):
    step = "\\[ 2 R(h) \\le 2 \\]\n"
    (tmp_path / "notes.md").write_text(step.replace("\\[", "$$").replace("\\]", "$$"))
    assert "<!-- pacsym: assume $R(h) = ...$ -->" in pacsym("check", "notes.md", "--verbose").out
    (tmp_path / "notes.tex").write_text(step)
    [result] = json.loads(pacsym("check", "notes.tex", "--json").out)["results"]
    assert result["steps"][0]["closing_line"]["comment"] == "% pacsym: assume $R(h) = ...$"
    (tmp_path / "notes.tex").write_text("% pacsym: assume $R(h) = 1$\n" + step)
    assert pacsym("check", "notes.tex").code == 0


def test_converted_objects_are_proved_again(pacsym, tmp_path):
    (tmp_path / "in.tex").write_text(
        r"Let $A$ be a symmetric matrix and $x \in \mathbb{R}^d$. Then \[ (Ax)^\top = x^\top A. \]"
        r"Put $Z_h = 2 f(h)$. Then \[ \sup_{h \in H} Z_h = 2 \sup_{h \in H} f(h). \]"
    )
    assert pacsym("convert", "in.tex", "-o", "out.deriv").err == ""
    assert "2 results, 2 steps: 2 proved" in pacsym("check", "out.deriv").out
