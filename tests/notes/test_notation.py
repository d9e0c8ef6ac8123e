"""Everyday notation is read rightly or not at all."""

import pytest

from pacsym.errors import Place
from pacsym.notation.text import to_text
from pacsym.notes.displays.chains import find_chains
from pacsym.notes.formulas.expressions import read_number
from pacsym.notes.formulas.scope import SymbolScope
from pacsym.notes.sources.tokens import Source, tokenize
from pacsym.notes.syntax.layout import read_nodes
from pacsym.notes.syntax.nodes import walk
from tests.notes.documents import read, readings
from tests.notes.test_formulas import table

MOMENTS = table(r"""
\mathrm{Cov}(X, Y) = \operatorname{cov}[Y, X] ==> Cov(X, Y) = Cov(Y, X)
\text{var}(X) + 2abCov(X, Y) \ge \mathbb{V}[X] + a + b ==> Var(X) + 2*a*b*Cov(X, Y) >= Var(X) + a + b
\mathbb{V}\mathrm{ar}(X) = \mathbb{C}\text{ov}(X, X) ==> Var(X) = Cov(X, X)
Var(X) = cov(X, X) ==> Var(X) = Cov(X, X)
\mathrm{Cov}(X, Y \mid Z) = \mathrm{Cov}(X) ==> ⟦\mathrm{Cov}(X, Y \mid Z)⟧ = Var(X)
""")

VECTORS = table(r"""
A\mathbf{x} = -2\mathbf{x}A c ==> unread
A\mathbf{X} = -2\mathbf{X}A c ==> A*⟦\mathbf{X}⟧ = -2*⟦\mathbf{X}⟧*A*c
a(\mathbf{x} + \mathbf{y})/2 = \frac{a\mathbf{x}}{N} ==> a*(⟦\mathbf{x}⟧ + ⟦\mathbf{y}⟧)/2 = a*⟦\mathbf{x}⟧/N
\mathbf{x}^2 \ge (1 + \mathbf{A})^{-1} ==> unread
\frac{1}{\mathbf{A}} = 1/\mathbf{A} ==> unread
e^{\mathbf{A}} = \sqrt{\mathbf{A}} ==> ⟦e^{\mathbf{A}}⟧ = ⟦\mathrm{sqrt}⟧(⟦\mathbf{A}⟧)
\mathbf{A}\,\mathbb{E}[\mathbf{B}] = 0 ==> ⟦\mathbf{A}⟧*E(⟦\mathbf{B}⟧) = 0
\mathbf{A} \sum_{i=1}^n \mathbf{B} = 0 ==> ⟦\mathbf{A}⟧*sum(⟦\mathbf{B}⟧, i, 1, n) = 0
\mathrm{Var}(\mathbf{x}) = 0 ==> Cov(⟦\mathbf{x}⟧, ⟦\mathbf{x}⟧) = 0
(y - \lambda w^\top x)^2 \ge (A^\top B)^2 ==> (y - lambda*transpose(w)*x)^2 >= (transpose(A)*B)^2
f(\mathbf{x}) \ln g(\mathbf{x}) \le 1 ==> f(⟦\mathbf{x}⟧)*log(g(⟦\mathbf{x}⟧)) <= 1
\Pr(\mathbf{x} \le t) \le 1 ==> Pr(forall i in 1..dim_t: ⟦\mathbf{x}⟧[i] <= t[i]) <= 1
(\nabla^2 f)^{-1} = \mathrm{diag}(a) \mathbf{X} ==> inverse(⟦\nabla^{2}f⟧) = ⟦\mathrm{diag}(a)⟧*⟦\mathbf{X}⟧
\# A = \operatorname{card}(A) |A| ==> ⟦\lvert A \rvert⟧ = ⟦\lvert A \rvert⟧*⟦\lvert A \rvert⟧
""")

DOTS = table(r"""
a_1 + \dots + a_n \ge 0 ==> sum(a(i), i, 1, n) >= 0
c + a_1 + a_2 + \cdots + a_n + a_{n+1} - d \ge a_1 ==> c + sum(a(i), i, 1, n + 1) - d >= a(1)
x_1^2 + \dots + x_n^2 \ge 0 ==> sum(x(i)^2, i, 1, n) >= 0
1 + 2 + \dots + n = \frac{n(n+1)}{2} ==> sum(i, i, 1, n) = n*(n + 1)/2
1 + 2 + \dots + 100 = 5050 ==> sum(i, i, 1, 100) = 5050
1^2 + \dots + n^2 \ge 0 ==> sum(i^2, i, 1, n) >= 0
1 + 4 + \dots + n^2 \ge 0 ==> sum(i^2, i, 1, n) >= 0
1 + 3 + \dots + (2n-1) = n^2 ==> sum(2*i - 1, i, 1, n) = n^2
1 + q + \dots + q^n \ge 0 ==> sum(q^i, i, 0, n) >= 0
1 + q + q^2 + \dots + q^{n-1} \ge 0 ==> sum(q^i, i, 0, n - 1) >= 0
\frac{1}{1 \cdot 2} + \dots + \frac{1}{n(n+1)} \le 1 ==> sum(1/(i*(i + 1)), i, 1, n) <= 1
\frac{1}{n+1} + \dots + \frac{1}{2n} \le 1 ==> sum(1/(n + i), i, 1, n) <= 1
1 + \frac12 + \dots + \frac1n \ge 0 ==> sum(1/i, i, 1, n) >= 0
1 + x + \frac{x^2}{2!} + \dots + \frac{x^n}{n!} \ge 0 ==> sum(x^i/factorial(i), i, 0, n) >= 0
a_0 + a_1 x + \dots + a_n x^n = 0 ==> sum(a(i)*x^i, i, 0, n) = 0
a_n x^n + \dots + a_1 x + a_0 = 0 ==> sum(a(n - i)*x^(n - i), i, 0, n) = 0
\binom{n}{0} + \dots + \binom{n}{n} = 2^n ==> sum(binomial(n, i), i, 0, n) = 2^n
1 - p_1 - \dots - p_k \ge 0 ==> 1 - sum(p(i), i, 1, k) >= 0
a_m + \dots + a_n = 0 ==> sum(a(i), i, m, n) = 0
a_1 + \dots + a_k + a_{k+1} + \dots + a_n = 0 ==> sum(a(i), i, 1, k) + sum(a(j), j, k + 1, n) = 0
\|x_1\| + \dots + \|x_n\| \ge 0 ==> sum(norm(x(i)), i, 1, n) >= 0
f(1) + \dots + f(n) = 0 ==> sum(f(i), i, 1, n) = 0
c\, a_1 \cdots a_n / 2 = a_1 \times \dots \times a_n ==> c*prod(a(i), i, 1, n)/2 = prod(a(i), i, 1, n)
n(n-1)\cdots(n-k+1) \ge 0 ==> prod(n - i, i, 0, k - 1) >= 0
n! = n(n-1) \cdots 2 \cdot 1 ==> factorial(n) = prod(n - i, i, 0, n - 1)
n! = 1 \cdot 2 \cdots n ==> factorial(n) = prod(i, i, 1, n)
p(x_1) \cdots p(x_n) \le (1-q_1)\cdots(1-q_n) ==> prod(p(x(i)), i, 1, n) <= prod(1 - q(i), i, 1, n)
\frac{n!}{k_1! \cdots k_m!} \ge 1 ==> factorial(n)/prod(factorial(k(i)), i, 1, m) >= 1
\mathbf{A}_1 \cdots \mathbf{A}_n = 0 ==> unread
\Pr(X_1 \le t, \dots, X_n \le t) \le 1 ==> Pr(forall i in 1..n: X(i) <= t) <= 1
f(x_1, \dots, x_n) \ge 0 ==> ⟦f(x_{1}, \dots, x_{n})⟧ >= 0
x_1 \ge 0 \quad \text{for } x_1 + \dots + x_n = 1 ==> sum(x(i), i, 1, n) = 1 implies x(1) >= 0
x_{11} + \dots + x_{nn} = 0 ==> sum(x(i, i), i, 1, n) = 0
a_{i1}b_{1j} + \dots + a_{in}b_{nj} = 0 ==> sum(⟦a_{i#1}⟧(k)*⟦b_{#1j}⟧(k), k, 1, n) = 0
1 + 2 + \dots + 64 = 0 ==> sum(i, i, 1, 64) = 0
x + x^2 + \dots + x^n = 0 ==> sum(x^i, i, 1, n) = 0
""")

INDICES = table(r"""
\sum_{i=0}^{n-1} (a_{i+1} - a_i) = a_n - a_0 ==> sum(a(i + 1) - a(i), i, 0, n - 1) = a(n) - a(0)
x_t = 2 x_{t-1} + x_0 ==> x(t) = 2*x(t - 1) + x(0)
z_{1-\alpha} \ge 0 ==> ⟦z_{1 - \alpha}⟧ >= 0
\sum_i^n a_i \ge 0 ==> sum(a(i), i, 1, n) >= 0
\sum_{i,j=1}^n a_i b_j \ge 0 ==> sum(sum(a(i)*b(j), j, 1, n), i, 1, n) >= 0
\sum_{1 \le i,j \le n} a_{ij} \ge 0 ==> sum(sum(a(i, j), j, 1, n), i, 1, n) >= 0
\sum_{i,j \in S} a_{ij} \ge 0 ==> sum(sum(a(i, j), j, ⟦\mathrm{indices}\,S⟧), i, ⟦\mathrm{indices}\,S⟧) >= 0
\prod_i a_i \ge 0 ==> prod(a(i), i, ⟦\mathrm{first}\,i⟧, ⟦\mathrm{last}\,i⟧) >= 0
\sum_x x \ge 0 ==> sum(⟦\mathrm{value}\,x⟧(x), x, ⟦\mathrm{first}\,x⟧, ⟦\mathrm{last}\,x⟧) >= 0
\sum_i c \ge 0 ==> ⟦\sum_{i} c⟧ >= 0
\sum_{j=0}^{2}\sum_{k=1}^{3} j + k = 27 ==> sum(sum(j + k, k, 1, 3), j, 0, 2) = 27
\sum_{j=0}^{2}\sum_{k=1}^{3} k + j = 27 ==> unread
\max_{0 \le k \le 1} k(1-k) = 0 ==> sup(k*(1 - k), k, ⟦\mathrm{indices}\,0 \le k \le 1⟧) = 0
\max_{1 \le k \le n} k = n ==> maximum(k, k, 1, n) = n
""")

LAYOUT = table(r"""
x = x \text{ sign}(x) ==> x = x*sign(x)
2 \le 2 \text{ OPT} ==> unread
x \le y \text{ by convexity} ==> x <= y
x \le y \quad \text{convexity} ==> x <= y
x = P(\text{no rain}) ==> x = P(⟦\text{ no rain }⟧)
\text{the size of } A \le n ==> unread
y \ge 0 \quad\text{which gives}\quad 2y \ge y ==> y >= 0 ;; 2*y >= y
y \ge 0 \quad\text{unlike}\quad 2y + 1 \ge y ==> unread ;; unread
x^2 \ge 0 \quad \text{does not hold} ==> unread
\left[\frac{n}{2}\right] = 2[a + b] ==> ⟦[\frac{n}{2}]⟧ = 2*(a + b)
\mathbb{E}_i[a_i X] = 0 ==> E(⟦a_{i}\,[i]⟧(i)*⟦X\,[i]⟧(i), i, ⟦\mathrm{law}\,i⟧) = 0
2\hspace{1pt}x \le y \enskip . ==> 2*x <= y
2 \quad x \le y + 1 ==> unread
n^2 < 2^n \quad \text{for } n = 1,2 ==> n = 1 or n = 2 implies n^2 < 2^n
x \ge 0 \quad \text{for } x \ge y \text{ and } x < y ==> unread
\forall x > 0 : |x| = x, \forall x < 1 : |x| = x ==> x > 0 implies abs(x) = x ;; x < 1 implies abs(x) = x
x \ge 1 \rightarrow x \ge 0 ==> unread ;; unread ;; unread
\forall A, B \in \mathbb{R}^{n \times n}, \quad AB = BA ==> A*B = B*A
ab = ba \quad \forall a, b \in G ==> a in ⟦\mathrm{set}\,G⟧ and b in ⟦\mathrm{set}\,G⟧ implies ⟦ab⟧ = ⟦ba⟧
z^2 \ge 0 \quad \forall z \in \mathbb{C} ==> unread
\sum_{j=1}^{3}{j + 1} = 9 ==> unread
\sum_{j=1}^{3}{1 + j} = \ln{1 + x} ==> unread
{\lVert v \rVert}_2 \ge \mleft(a + b\mright)^2 ==> norm(v) >= (a + b)^2
a = b \xrightarrow[k \to \infty]{} 0 ==> a = b ;; unread
\resizebox{\linewidth}{!}{$1 + x \le \fbox{$y$}$} ==> 1 + x <= y
\left\{ \begin{aligned} x + y &= 1 \\ x &= y \end{aligned} \right. ==> x + y = 1 ;; x = y
\begin{aligned}[] x &= y \end{aligned} ==> x = y
\sum_{j=1}^k \alpha_{0j} = 0 ==> sum(alpha(0, j), j, 1, k) = 0
I(X > 0) \le \mathrm{I}_{X \ge 0} ==> indicator(X > 0) <= indicator(X >= 0)
\left[ c x^2 \right]_a^b = [x y]_{y=0}^{1} ==> c*b^2 - c*a^2 = x*1 - x*0
\left. x^2 \right|_0^1 = 1 ==> 1^2 - 0^2 = 1
P(A|B) = P(B|A) P(A) / P(B) ==> Pr(A | B) = Pr(B | A)*Pr(A)/Pr(B)
p(A \cup B) \le p(A) + p(x) ==> Pr(A or B) <= Pr(A) + p(x)
x \mystery y ==> unread
(2 - 7)(4 - 9 = -5 ==> unread
a \le \dots \le b ==> a <= b
\ln 2\pi\sigma^2 \le \ln 2d ==> log(2*pi*sigma^2) <= log(2*d)
\ln 2 \, t \ge 0 ==> unread
\mathrm{E}[X / \Gamma(a)] = a ==> E(X/Gamma(a)) = a
y = \begin{cases} x, & \text{if } x \ge 0 \\ 0 & \text{else}. \end{cases} ==> y = indicator(x >= 0)*x
y = \left\{\begin{array}{ll} 0 & x < 0 \\ x & x \ge 0 \end{array}\right. ==> y = indicator(not x < 0)*x
""")

UNCERTAIN_DOTS = r"""
1 + \dots + n^2 = 0
1 + 2 + \dots + 2^n = 0
1 + 2 + \dots + n! = 0
1 + 3 + \dots + n = 0
1 + \frac13 + \dots + \frac1n = 0
2 + \dots + 2n = 0
1 + \dots + \frac{n}{2} = 0
1 + \dots + 1 = n
x + \dots + x = nx
a + \dots + z = 0
a_1 - a_2 + a_3 + \dots + a_n = 0
1 - x + x^2 + \dots + x^n = 0
1 + x^2 + \dots + x^n = 0
a_1 + \dots + b_n = 0
1 + q + q^2 + \dots = 0
\ln a_1 \cdots a_n = 0
a_1 b_1 \cdots a_n b_n = 0
x_{21} + \dots + x_{2n} = 0
10 + \dots + 100 = 0
\frac12 + \dots + \frac{1}{2^n} = 0
1 \cdot 3 \cdots 2n-1 = 0
1 + 2 + \dots + n - 1 = 0
2 + 3 + \dots + n + 1 = 0
""".strip().splitlines()


@pytest.mark.parametrize(("latex", "expected"), MOMENTS + VECTORS + DOTS + INDICES + LAYOUT)
def test_reading(tmp_path, latex, expected):
    assert " ;; ".join(readings(read(tmp_path, rf"\[ {latex} \]"))) == expected


@pytest.mark.parametrize("latex", UNCERTAIN_DOTS)
def test_dots_with_no_certain_pattern_are_unread(tmp_path, latex):
    assert readings(read(tmp_path, rf"\[ {latex} \]")) == ["unread"]


def test_a_hypothesis_about_a_list_is_about_each_member(tmp_path):
    [block] = read(tmp_path, "% pacsym: assume $0 < x_1, \\dots, x_n$\n\\[ x_1 > 0 \\]").blocks
    assert [to_text(a.formula) for a in block.assumptions] == ["forall i in 1..n: 0 < x(i)"]


def test_cases_with_a_value_that_may_not_exist_are_a_named_quantity(tmp_path):
    latex = r"\[ y = \begin{cases} 1/x & x > 0 \\ 0 & \text{otherwise} \end{cases} \]"
    assert readings(read(tmp_path, latex))[0].startswith(r"y = ⟦\begin{cases}")


def test_a_link_keeps_the_labels_and_words_of_its_reason():
    latex = (
        r"a &\overset{\eqref{eq:a}}{=} b \\ &\le c && \text{by Markov and \cref{x,y}} \\ &< d \quad \eqref{z}"
    )
    [chain] = find_chains(tokenize(Source(latex, Place())), "align")
    assert [link.references for link in chain.links] == [["eq:a"], ["x", "y"], ["z"]]
    assert [link.reason for link in chain.links] == ["", "by Markov and", ""]


def read_marked(latex, *flags):
    """The term and the known facts, when A and B bear the flags."""
    nodes, scope = read_nodes(tokenize(Source(latex, Place()))), SymbolScope()
    for node in walk(nodes):
        for flag in flags:
            setattr(node, flag, node.text in ("A", "B"))
    return to_text(read_number(nodes, scope, nodes[0])), [to_text(fact) for fact in scope.found("fact")]


def test_bars_around_a_set_are_its_size_and_around_an_operator_may_be_negative():
    assert read_marked("|A|", "foreign") == (r"⟦\lvert A \rvert⟧", [r"0 <= ⟦\lvert A \rvert⟧"])
    assert read_marked("|A|", "foreign", "acts") == (r"⟦\lvert A \rvert⟧", [])
    assert read_marked("|AB| + |A^{-1}|", "foreign")[1] == []


def test_only_different_members_of_an_unknown_set_keep_their_order():
    assert read_marked("2 A B + A A^2 + c B", "unordered")[0] == "2*⟦AB⟧ + A*A^2 + c*B"
