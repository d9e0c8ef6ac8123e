"""How single formulas are read."""

import pytest

from tests.notes.documents import read, readings, steps


def table(text):
    return [tuple(part.strip() for part in line.split("==>")) for line in text.strip().splitlines()]


READINGS = table(r"""
p(1-p) \leq \frac14 ==> p*(1 - p) <= 1/4
f(1-p) \geqslant \tfrac{1}{4}. ==> f(1 - p) >= 1/4
a(b+c) = ab + ac, ==> a*(b + c) = a*b + a*c
x^2(1-x) < 1; ==> x^2*(1 - x) < 1
n(n+1)/2 \ne 0 ==> n*(n + 1)/2 != 0
-ab \not= -\frac{a}{b} ==> -a*b != -(a/b)
a \cdot b \times c \div d <= 1 ==> a*b*c/d <= 1
2{a+b} = 1 ==> 2*a + b = 1
{(a+b)}^2 \ge {x_i}^2 ==> (a + b)^2 >= x_i^2
\left[\frac{a}{b}\right]^2 \le \Bigl\{ a + \big(b - c\big) \Bigr\} + 1 ==> (a/b)^2 <= a + (b - c) + 1
{a \over b} \le {n \choose 2} ==> a/b <= binomial(n, 2)
\sqrt[3]{x} \le \sqrt x ==> x^(1/3) <= sqrt(x)
x^\frac12 \le e^{-x} ==> x^(1/2) <= e^-x
\mathrm{e}^{x} \ge \exp\left(-\pi\right) ==> e^x >= exp(-pi)
(n+1)! \ge n! ==> factorial(n + 1) >= factorial(n)
\lceil x \rceil - \left\lfloor x \right\rfloor \le 1 ==> ceil(x) - floor(x) <= 1
\varepsilon'' \le \varepsilon^\prime + \epsilon ==> varepsilon'' <= varepsilon' + epsilon
\hat{R}_n + \bar x + h^* \le w_{01} + x_{\max} ==> R_hat_n + x_bar + h_star <= w_01 + x_max
α² ≤ β − 1 ==> alpha^2 <= beta - 1
0{,}5 \leqslant 0,25 + 1\,000 + .5 + 5\% ==> 0.5 <= 0.25 + 1000 + 0.5 + 5/100
x \le 1{,}000{,}000 ==> x <= 1000000
\max(0,1) \le \min\{a, b, c\} ==> max(0, 1) <= min(a, b, c)
\max(0,5 ; x) \ge \log(0,5) ==> max(0.5, x) >= log(0.5)
\ln x + \ln 2 \le \ln\frac{1}{\delta} ==> log(x) + log(2) <= log(1/delta)
\log n \log m \ge \log\log n^2 ==> log(n)*log(m) >= log(log(n^2))
\log^2 n \le \log 1/\delta ==> log(n)^2 <= log(1/delta)
log(x) \le nlog(n) + exp(x) ==> log(x) <= n*log(n) + exp(x)
\log_{\frac{11}{8}} x \le \log_2(x) ==> log(x, 11/8) <= log2(x)
\log n! \le \log f(n) ==> log(factorial(n)) <= log(f(n))
\sin^2 x \le \tanh(x) ==> sin(x)^2 <= tanh(x)
||a| - |b|| \le |a - b| ==> abs(abs(a) - abs(b)) <= abs(a - b)
|a||b| = \left| ab \right| ==> abs(a)*abs(b) = abs(a*b)
2|x| \le \big| 1 + 2|y| \big| ==> 2*abs(x) <= abs(1 + 2*abs(y))
||x|| \le \|x\|_2^2 ==> norm(x) <= norm(x)^2
\log|\mathcal H| \le |A \cup B| ==> log(⟦\lvert \mathcal{H} \rvert⟧) <= ⟦\lvert A \cup B \rvert⟧
2 w^\top x + 1 \le \langle w, x \rangle ==> 2*transpose(w)*x + 1 <= dot(w, x)
\mathbf{A}\mathbf{B} = \mathbf{B} \mathbf{A} ==> ⟦\mathbf{A}⟧*⟦\mathbf{B}⟧ = ⟦\mathbf{B}⟧*⟦\mathbf{A}⟧
w^{(t+1)} \le 2^{(t)} ==> ⟦w^{(t + 1)}⟧ <= 2^t
\frac{d}{dx} x^2 = 2x ==> d_dx(x^2) = 2*x
\text{err}(h) \le 2\operatorname{err}(g) ==> err(h) <= 2*err(g)
err(g + h) \le 1 ==> err(g + h) <= 1
abc \le a + b + c ==> a*b*c <= a + b + c
D(p \| q) \ge 0 ==> ⟦D(p\|q)⟧ >= 0
\sum_{i=1}^n a_i + b \ge a_1 ==> sum(a(i), i, 1, n) + b >= a(1)
\sum_{i=1}^n a_i - b_i \ge 0 ==> sum(a(i) - b(i), i, 1, n) >= 0
\sum\limits_{k \geq 1} 2^{-k} = 1 ==> sum(2^-k, k, 1, oo) = 1
\sum_{i \leq d} \binom{m}{i} \ge 1 ==> sum(binomial(m, i), i, 0, d) >= 1
\sum_{i \le m} x_i \ge \sum_{i \in [m]} x_i^2 ==> sum(x(i), i, 1, m) >= sum(x(i)^2, i, 1, m)
\prod_{0 \le j < k} (1 + j) \ge 1 ==> prod(1 + j, j, 0, k - 1) >= 1
\max_{j=1,\dots,M} x_j \ge x_1 ==> maximum(x(j), j, 1, M) >= x(1)
\max_{0 \le p \le 1} p(1-p) \le 1 ==> sup(p*(1 - p), p, ⟦\mathrm{set}\,0 \le p \le 1⟧) <= 1
\sup_h f(h) + c \ge c ==> sup(f(h), h, set(0 = 0, h, real)) + c >= c
\sum_{i=1}^n \|x_i\| \ge \|x_1\| ==> sum(norm(x(i)), i, 1, n) >= norm(x(1))
\sum_{i=1}^n \sum_{j=1}^n a_{ij} \ge 0 ==> sum(sum(a(i, j), j, 1, n), i, 1, n) >= 0
\int_0^\infty x e^{-x} \, dx = 1 ==> integral(x*e^-x, x, 0, oo) = 1
\int_0^1 t \,\mathrm{d}t = \left[t^2/2\right]_0^1 ==> integral(t, t, 0, 1) = 1^2/2 - 0^2/2
\int_0^1 f^2 \, dx \ge 0 ==> ⟦\int_{0}^{1} f^{2}dx⟧ >= 0
\lim_{x \to \infty} \frac1x = 0 ==> limit(1/x, x, oo) = 0
\Pr[X > t] \le \mathbf{Pr}(X \ge t) ==> Pr(X > t) <= Pr(X >= t)
\mathbb{P}\{A \cup B\} \le 1 - \mathbb P(A^c \cap \overline{B}) ==> Pr(A or B) <= 1 - Pr(not A and not B)
P(A \cap B) \le P(A) ==> Pr(A and B) <= Pr(A)
P(x) \le 1 ==> P(x) <= 1
\Pr(|X| > 1 | A) \le \Pr(X \in ]0, 1], Y < 2) ==> Pr(abs(X) > 1 | A) <= Pr(0 < X and X <= 1 and Y < 2)
\Pr\left(\bigcup_{i=1}^n A_i\right) \le \Pr(A_1) ==> Pr(exists i in 1..n: A(i)) <= Pr(A(1))
\Pr(X \in A \cup B) \le 1 ==> Pr(⟦X \in A \cup B⟧) <= 1
\Pr(X \wedge Y > t) \le 1 ==> Pr(⟦X \wedge Y > t⟧) <= 1
\Pr(X > 0 \text{ et } Y > 0) \le 1 ==> Pr(X > 0 and Y > 0) <= 1
\mathbb{E}[X]^2 \le \mathbb E X^2 + E[Y] ==> E(X)^2 <= E(X^2) + E(Y)
\mathbb{E}[\mathbb{1}_{X > 0}] \le \operatorname{Var}(X) ==> E(indicator(X > 0)) <= Var(X)
\mathbb{E}[X \mid Y] \le 1 ==> E(⟦X\,[\mid Y]⟧(omega), omega, ⟦\mathrm{law}\,\mid Y⟧) <= 1
\Pr_D(A) = \Pr_{Q}[A] ==> ⟦\Pr_{D}(A)⟧ = ⟦\Pr_{Q}(A)⟧
x \stackrel{(a)}{\le} \underbrace{y + z}_{\ge 0} ==> x <= y + z
x \overset{\text{Jensen}}{\geq} \boxed{\textcolor{red}{y}} ==> x >= y
x^2 \le x \quad \text{for } 0 \le x \le 1 ==> 0 <= x <= 1 implies x^2 <= x
\forall x > 0, \quad x + 1 > 1 ==> x > 0 implies x + 1 > 1
k^2 \le k n \quad \text{pour tout } k = 1, \dots, n ==> 1 <= k <= n implies k^2 <= k*n
x + 1 \le y \implies x \le y ==> x + 1 <= y implies x <= y
\forall x, y \geq 0, \quad xy \ge 0 ==> x >= 0 and y >= 0 implies x*y >= 0
x y \ge 0 \quad \forall x, y \geq 0 ==> x >= 0 and y >= 0 implies x*y >= 0
\forall x, \; y \le x^2 + y ==> y <= x^2 + y
(1 - \eta)^T n \le n ==> (1 - eta)^T*n <= n
a > 0 \quad \text{and} \quad b > 0 \implies ab > 0 ==> a > 0 and b > 0 implies a*b > 0
a > 0, b > 0 \Rightarrow a > -1 \wedge b > -1 ==> a > 0 and b > 0 implies a > -1 and b > -1
x \le 0 \vee x > 0 ==> x <= 0 or x > 0
x^2 \ge 0 \text{ si et seulement si } x > 0 ==> x^2 >= 0 iff x > 0
x \le x \mbox{-1} ==> x <= x - 1
x != y ==> x != y
\prod_{i=1}^n a_i / \prod_{j=1}^m b_j \ge 0 ==> prod(a(i), i, 1, n)/prod(b(j), j, 1, m) >= 0
\sum_{i < j} a_i a_j \ge 0 ==> ⟦\sum_{i < j} a_{i}a_{j}⟧ >= 0
\sum a_i + b_i \ge 0 ==> ⟦\sum a_{i} + b_{i}⟧ >= 0
x^2 \le x, \quad x \le 1 ==> x^2 <= x
x^2 \le 2x \qquad (x \le 1) ==> x^2 <= 2*x
""")

UNREAD = table(r"""
1/2n \le 1 ==> two readings
e^{-t^2/2\sigma^2} \le 1 ==> two readings
\log a b \le 1 ==> two readings
\log 2/\delta \le 1 ==> two readings
\log n (1 + n) \le n ==> two readings
2\frac{1}{2} = 1 ==> two readings
x \le 1,000 ==> two readings
\mathbb{E}(X - \mu)^2 \ge 0 ==> two readings
\max(x, 0,5) \ge 0 ==> decimal point
{a+b}^2 \ge 0 ==> do not show
x^12 \ge 0 ==> one digit
x^a^b \ge 0 ==> needs braces
x \approx y ==> not checkable
X \overset{d}{=} Y ==> not checkable
x = a \pm b ==> not checkable
x_1 + \dots + y_n \ge 0 ==> dots
x < \infty ==> infinity
S = \{1, 2\} ==> set
S \subseteq T ==> sets
n!! \ge 1 ==> double factorial
x \le \mystery{y} ==> unknown command \mystery
\frac{}{dx} x \le 1 ==> missing
f(a \over b) \le 1 ==> needs braces
x \le (y ==> never closed
x \le y) ==> closes nothing
x \le |y ==> no partner
x \le y + ==> missing
\le y ==> left side
x \le y \text{ and a bit } + z ==> cannot tell
x \le y \text{ minus a bit} ==> change its value
7 = 2 \quad (\text{mod } 5) ==> change its value
x^2 \ge 0 \quad \text{is false} ==> deny it
R \le r \quad \text{w.p. } 1 - \delta ==> only for some
x > 0 \quad \text{for } x = 1 \text{ and } x = -1 ==> exclude one another
x > 0 \quad \text{for } x \ge \frac12 \text{ and for } x < 0 ==> exclude one another
-1, x^2 \ge 0 ==> list before a relation
2 \text{ bits} = 2 ==> cannot tell
n.p \le n ==> full stop
1e-3 \le 1 ==> two readings
\ln x = \log x ==> base
(f + g)(x) \le 1 ==> product or a value
x \le \big\binom ==> not a bracket
x \nless y ==> not checkable
x \underset{\sim}{<} y ==> not checkable
x \le \alt<2>{x}{0} ==> unknown command
x \le C y \quad \text{for some } C > 0 ==> only for some
\exists c > 0 : x \le c ==> only for some
x \le \only<1>{y}\only<2>{z} ==> slide
""")


@pytest.mark.parametrize(("latex", "expected"), READINGS)
def test_reading(tmp_path, latex, expected):
    assert readings(read(tmp_path, rf"\[ {latex} \]")) == [expected]


@pytest.mark.parametrize(("latex", "reason"), UNREAD)
def test_what_has_no_one_reading_is_unread_with_the_reason(tmp_path, latex, reason):
    [step] = steps(read(tmp_path, rf"\[ {latex} \]"))
    assert step.formula is None
    assert reason in step.unread


NOTES = table(r"""
\log(1+x)^2 \ge 0 ==> two readings
\sum_{i \le n} x_i \ge 0 ==> starting at i = 1
\sum_{i=1}^n a_i - b_i \ge 0 ==> applying to all of
\eta(1 - \beta) \le 1 ==> read as a function
R(h) \le R ==> read as a product
e - 1 \ge 0 ==> 2.718
xyz \le 1 ==> one name
\mathbb{E}[aX] = a \mathbb{E}[X] ==> read as constants: a
x \le y \quad \text{since } x \le 0 ==> neither checked nor assumed
""")


@pytest.mark.parametrize(("latex", "note"), NOTES)
def test_a_choice_between_readings_is_noted(tmp_path, latex, note):
    [step] = steps(read(tmp_path, rf"\[ {latex} \]"))
    assert any(note in text for text in step.notes)


def test_an_unread_step_gives_the_position_of_the_fault(tmp_path):
    [step] = steps(read(tmp_path, "\\[ x \\le\n  1/2n \\]"))
    assert (step.place.line, step.place.column) == (1, 6)
    assert "line 2, column 4" in step.unread


def test_french_notes_read_three_digits_after_a_comma_as_decimals(tmp_path):
    assert readings(read(tmp_path, r"\[ x \leqslant 1{,}125 \]", r"\usepackage[french]{babel}")) == [
        "x <= 1.125"
    ]


@pytest.mark.parametrize(
    "latex", ["(" * 300 + "x" + ")" * 300, "x+" * 3000 + "x", r"\log" * 1500 + " x", "x" * 30000]
)
def test_a_formula_past_the_limits_is_unread(tmp_path, latex):
    assert readings(read(tmp_path, rf"\[ 0 \le {latex} \] \[ a \le b \]")) == ["unread", "a <= b"]
