"""What stands beside a relation or around its display gets nothing false proved, and nothing true accused."""

import pytest

from tests.notes.outcomes import mismatches

CONDITIONS = r"""
\[ \forall x \in \mathbb{R}, \quad e^x \ge 1 \quad \text{and} \quad e^{2x} \ge 1 \] ==> refuted refuted
\[ x \le x^2 \quad \text{for } x > 0, \qquad x \le x^3 \quad \text{for all } x > 0 \] ==> refuted refuted
\[ xy > 0 \quad \text{for } x > 0, \ y > 0 \] ==> proved
Let $x > 0$. Then \[ x + \frac{1}{x} \ge 2 \quad \text{for } x < 0. \] ==> open
Let $x > 0$. Then \[ x^2 < x \quad \text{for } x < 1. \] ==> proved
Let $x > 0$. Then \[ |x| = x \quad \text{for all } x \ne 0. \] ==> unproved
Let $x > 0$. We have \[ x^3 > 0, \qquad x \in \mathbb{R}. \] ==> unproved
Let $a > 0$. Then \[ x^3 > a^3 \quad \text{for } x > a \text{ and } x < -a. \] ==> open
\begin{align*} |x| &= x && \text{for } x \ge 0 \\ &= -x && \text{for } x < 0 \end{align*} ==> proved unread
\[ n^2 = n \quad \text{for } n = 1..5 \] ==> unread
\[ n^2 = n \quad \text{for } n = 1 \text{ or more} \] ==> unread
\[ x^3 \ge 0 \quad \text{($x$ positive)} \] ==> suspect
Let $x > 0$. Then \[ \log(x^2) = 2 \log x \quad (x \ne 0). \] ==> unproved
Let $x > 0$. Then \[ |x| = x \quad (x < 0). \] ==> unproved
Let $x > 0$. Then \[ |x| = x \quad (x > 0). \] ==> proved
Let $x > 0$. Then \[ |x| = x \quad \text{on } [-1, 1]. \] ==> unproved
\[ x^2 \ge x \quad \text{since } x^3 \ge x \text{ for } x \ge 1 \] ==> unproved
\[ 1 + 1 = 2, \quad x^2 < 0 \] ==> proved refuted
"""
WORDS = r"""
\[ x^2 + 1 \ge 2x \text{ if and only if $x = 1$} \] ==> unread
\[ x > 1 \implies x^2 > 1 \quad \text{and conversely} \] ==> unread
\[ x^2 + 1 \ge 2x, \quad \text{with equality if } x = 0 \] ==> proved unread
Let $x$ be real. Then \[ x^2 + 1 \ge 2x \] if and only if $x = 1$. ==> unread
Let $x$ be real. It is not true that \[ x^2 + 1 \ge 2x. \] ==> unread
\begin{align*} x^2 &\ge 0 \intertext{but it is not true that} x^4 &\ge 0 \end{align*} ==> proved unread
\begin{align*} (a+b)^2 &= a^2+2ab+b^2 && \text{(expanding)} && = a^2 + b^2 \end{align*} ==> proved unread
\[ (x+1)^2 \ge 0, \quad \text{so we get} \quad x^2 \ge 2x \] ==> proved refuted
\[ AB = BA \quad \text{for all matrices } A, B \] ==> unread
\[ 1 + 1 \ne 0 \quad \text{in } \mathbb{F}_2 \] ==> unread
\[ 5 + 2 \ne 0 \quad (\mathrm{mod}\ 7) \] ==> unread
On n'a pas \[ x^2 > -1. \] ==> unread
The bound \[ x^2 > -1 \] does not hold. ==> unread
Soit $x > 0$. Alors \[ |x| = x \] même si $x$ est négatif. ==> unread
\[ \E[tX] = t \E[X] \quad \text{where $t$ depends on $X$} \] ==> unread
Modulo $7$, \[ 5 + 2 \ne 0. \] ==> unread
We work modulo $7$. Then \[ 5 + 2 = 0. \] ==> unproved
On a \[ 5 + 2 = 0 \quad [7]. \] ==> unproved
"""
MARKS = r"""
\[ \frac{\overset{2}{\cancel{4}} x}{\cancel{2}} = 8x \] ==> unread
\[ \frac{\cancel{2} x}{\cancel{2}} = x \] ==> proved
\[ 1 + x^2 \underset{\neq}{\ge} 1 \] ==> unread
\[ \xcancel{(x+1)^2 = x^2 + 1} \] ==> unread
\[ 1 + 1 \xlongequal{\text{by Lemma 1}} 3 \] ==> unread
\[ 1 + 1 ⪯ 3 \] ==> unread
\begin{center} $\displaystyle 1+1=3$ \end{center} ==> refuted
\AtEndDocument{\[ 1+1=3 \]} \begin{document} \end{document} ==> refuted
\[ \begin{tabular}{c} $1+1=3$ \end{tabular} \] ==> unread
\[ \left. \begin{aligned} x &> 0 \\ x^2 &> -1 \end{aligned} \right\} \implies x^2 > 0 \] ==> unread
\[ (a+b)^2 = a^2 + 2ab \] \[ {} + b^2 \] ==> proved
\[ (a+b)^2 = a^2 + 2ab + b^2 \] \[ - 2ab \] ==> refuted
"""
SURROUNDINGS = r"""
\question Let $x > 0$. \question \[ |x| = x \] ==> unproved
\only<1>{Suppose $x > 0$.} \only<2>{\[ |x| = x \]} ==> unproved
\begin{tcolorbox}[title=Example] Let $x > 0$. \end{tcolorbox} \[ |x| = x \] ==> refuted
Let $x$ be real. \sout{Assume $x > 0$.} Then \[ |x| = x. \] ==> suspect
Let $x > 0$\footnote{In fact $x > 1$.}. Then \[ x^2 > x. \] ==> suspect
Let $G$ be a group. Then \[ ab = ba. \] ==> open
Let $G$ be a group. Let $a, b > 0$. Then \[ ab = ba. \] ==> proved
For matrices, \[ (A+B)^2 = A^2 + 2AB + B^2. \] ==> suspect
The learner receives reward $r_t$. Then \[ \E[r_t X] = r_t \E[X]. \] ==> unproved
Soient $X$ et $Y$ des variables aléatoires non indépendantes. \[ \E[XY] = \E[X]\E[Y] \] ==> unproved
Let $X$ be a non-centered random variable. \[ \E[X] = 0 \] ==> unproved
Soit $x$ un réel non négatif. \[ x \le 0 \] ==> unproved
Throughout, $\log$ means $\log_2$. Let $x > 0$. We have \[ \log(1+x) \le x. \] ==> unread
Let $x > 0$. We have \[ \log(1+x) \le x, \] where $\log = \log_2$. ==> unread
We have \[ \log 8 = 3, \] where logarithms are to base 2. ==> proved
Let $x > 0$. The base case uses $\log x$: \[ \log(1+x) \le x. \] ==> proved
Let $x > 0$. For the log loss of a binary base learner, \[ \log(1+x) \le x. \] ==> proved
Soit $x > 0$. Sans cette hypothèse, on a encore \[ |x| = x. \] ==> unproved
Suppose $x > 0$. \begin{align*} |x| &= x \intertext{Otherwise,} |x| &= x \end{align*} ==> proved unread
"""
MARKDOWN = """
Let $A$ and $B$ be {term}`matrices <matrix>`. $$ AB = BA $$ ==> refuted
Let $x$ be `not` positive. $$ |x| = x $$ ==> unproved
Let $x$<sup>2</sup> be positive. $$ |x| = x $$ ==> unproved
~~Let $x > 0$.~~ $$ |x| = x $$ ==> unproved
::: {.exemple}\nSoit $x > 0$.\n:::\n\n$$ |x| = x $$ ==> unproved
::: {.exemple}\nSoit $x > 0$.\n$$ |x| = x $$\n:::\n ==> proved
::: {.column}\nLet $x > 0$.\n:::\n\n$$ |x| = x $$ ==> proved
<div style="display:none">\nLet $x > 0$.\n</div>\n\n$$ |x| = x $$ ==> unproved
> [!example]\n> Let $x > 0$.\n\n$$ |x| = x $$ ==> unproved
```{=html}\n<p>$$1+1=3$$</p>\n```\n ==> unread
![The identity $$1+1=3$$](a.png) ==> unread
\\begin{numcases}{} 1+1=3 \\end{numcases} ==> unread
"""


@pytest.mark.parametrize("table", ["CONDITIONS", "WORDS", "MARKS", "SURROUNDINGS", "MARKDOWN"])
def test_outcomes(tmp_path, table):
    assert mismatches(tmp_path, globals()[table], ".qmd" if table == "MARKDOWN" else ".tex") == []
