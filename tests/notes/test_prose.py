"""What the prose grants, and for how long."""

import random

import pytest

from pacsym.notes.phrases import language_from, languages, meanings
from pacsym.notes.reader import read_notes
from tests.notes.outcomes import check, mismatches, outcomes

GRANTED = r"""
Let $x > 0$. Then \[ |x| = x. \] ==> proved
Let $x$ be real. Then \[ |x| = x. \] ==> refuted
Let $a$ and $b$ be positive numbers. Then \[ \log(ab) = \log a + \log b. \] ==> proved
Let $p$ lie strictly between $0$ and $1$. Then \[ p^2 < p. \] ==> proved
Let $n$ be an integer. Then \[ n^2 \ge n. \] ==> proved
Soit $x$ un réel strictement positif. Alors \[ x + 1/x \ge 2. \] ==> proved
Soit $x$ un réel positif. Alors \[ x^2 > 0. \] ==> suspect
Let $x$ be real. We have \[ s \ge 0, \] where $s = x^2$. ==> proved
Put $g(t) = t(1 - t)$. Then \[ g(1/2) = 1/4 \] and \[ g(2) = 2. \] ==> proved refuted
Let $t, s > 0$. Taking $u = t/s$, we get \[ u s = t. \] ==> proved
Let $X$ have mean $\mu$ and variance $\sigma^2$. Then \[ \E[X^2] = \mu^2 + \sigma^2. \] ==> proved
Let $X$ and $Y$ be independent with finite variance. Then \[ \E[XY] = \E[X] \E[Y]. \] ==> proved
Let $X$ be a random variable that is positive. Then \[ \E[X] \ge 0. \] ==> proved
Let $a_1, \dots, a_n$ be nonnegative. Then \[ a_1 + \dots + a_n \ge 0. \] ==> proved
Let $a_1, \dots, a_n$ be nonnegative. Then \[ \sum_{i=1}^n a_i^2 \le \sum_{i=1}^n a_i. \] ==> refuted
We have \[ \sum_{x \in S} x (p(x) + q(x)) = \sum_{y \in S} y p(y) + \sum_{x \in S} x q(x). \] ==> proved
Let $n$ be the number of samples with $n \ge 2$. Then \[ n^2 \ge 4. \] ==> proved
Let $a$ be real. Then \[ \lim_{t \to \infty} a/t = 0. \] ==> proved
Let $x$ be real. Then \[ \scaleobj{0.8}{x} + x = 2x. \] ==> proved
Logarithms are in base 2. Then \[ \log 8 = 3. \] ==> proved
Suppose $x \ge 0$ (the case $x < 0$ is similar). Then \[ |x| = x. \] ==> proved
Let $x$ be real. Then $(x + 1)^2 = x^2 + 2x + 1 \ge 2x + 2$. ==> proved refuted
Suppose that $x > 1$ and $x < 0$. Then \[ x = 5. \] ==> vacuous
"""
NOT_GRANTED = r"""
Let $x$ be real. We want to show that $x > 0$. So \[ |x| = x. \] ==> unproved
Let $x$ be real. One might hope that $x > 0$. Then \[ |x| = x. \] ==> refuted
Let $x$ be real. We do not assume that $x > 0$. Then \[ |x| = x. \] ==> refuted
Let $x$ be real. Is $x > 0$? We have \[ |x| = x. \] ==> unproved
Let $x$ be real. Some authors assume $x > 0$. Then \[ |x| = x. \] ==> follows
Let $x > 0$ or $y > 0$. Then \[ |x| = x. \] ==> unproved
Let $x$ be real, for example $x = 2$. Then \[ x^2 = 2x. \] ==> unproved
Let $x$ be real. We have \[ x^2 + 1 \le 2x, \] with equality when $x = 1$. ==> unproved
Let $a$ and $b$ be real numbers whose sum is positive. Then \[ |b| = b. \] ==> unproved
Let $x$ be greater than $1$ in absolute value. Then \[ x > 0. \] ==> unproved
Suppose that $X \le t$ with probability $1/2$. Then \[ \Pr(X > t) = 0. \] ==> unproved
Suppose that $X \ge 0$ on the event $A$. Then \[ \E[X] \ge 0. \] ==> unproved
Suppose that $X$ and $Y$ are independent given $Z$. Then \[ \E[XY] = \E[X] \E[Y]. \] ==> unproved
Let $X$ and $Y$ have mean $\mu$ and $\nu$. Then \[ \E[Y] = \mu. \] ==> unproved
Suppose that some $a_i > 0$. Then \[ \sum_{i=1}^n a_i > 0. \] ==> unproved
Suppose that $x > 0$ implies $y > 0$. Then \[ |x| = x. \] ==> unproved
Let $f(x) = x^2$ on $[0, 1]$ and zero elsewhere. Then \[ f(2) = 4. \] ==> unproved
Let $y_i = 1$ for $i \le k$. Then \[ \sum_{i=1}^n y_i = n. \] ==> unproved
Let $u_n = n u_{n-1}$. Then \[ u_3 = 0. \] ==> refuted
Let $\epsilon$ be the error term. Then \[ \E[\epsilon X] = \epsilon \E[X]. \] ==> unproved
Let $k$ be the number of errors. Then \[ k^2 \ge 1. \] ==> suspect
Let $w = a + ib$. Then \[ w^2 \ge 0. \] ==> unread
Let $X_1, \dots, X_n$ have mean $\mu$. Then \[ \E[X_{(1)}] = \mu. \] ==> unproved
We have \[ \sum_{g \in G} f(gh) = \sum_{g \in G} f(hg). \] ==> unproved
We have \[ \sum_{x \in S} p(x) = \sum_{x \in T} p(x). \] ==> unproved
We have \[ x g x^{-1} h = h x g x^{-1}. \] ==> unproved
Along the line of slope $m$, \[ \frac{m^3 x^2}{x^2 + m^2 x^2} \ge 0. \] ==> unproved
Let $t_1, \dots, t_n$ be real. For $t \in [t_i, t_{i+1})$, \[ t < t_1. \] ==> suspect
Soient $a$, $b$ deux éléments de $G$. Alors \[ (ab)^2 = a^2 b^2. \] ==> unproved
Consider the probability that $X > Y$. Then \[ \E[X] \ge \E[Y]. \] ==> unproved
Soit $A$ l'événement que $X$ est positive. Alors \[ \E[X] \ge 0. \] ==> unproved
Let $N$ count the rounds in which $X$ is positive. Then \[ \E[X] \ge 0. \] ==> unproved
Let $N$ be the number of $i$ with $a_i > 0$. Then \[ \sum_{i=1}^n a_i \ge 0. \] ==> unproved
Let $X$ be random, and define $F(t) = \Pr(X \le t)$. Then \[ F(X) = 1. \] ==> unproved
Let $m$ be the margin. Then \[ 1/m \le 1. \] ==> unproved
Let $\sigma_{XY}$ be the covariance. Then \[ 1/\sigma_{XY} > 0. \] ==> unproved
Let $X \sim \mathrm{Bin}(n, p)$. Then \[ \lim_{n \to \infty} \E[X]/n = 0. \] ==> unproved
Suppose $0 < p < 1$ and $np = 2$. Then \[ \lim_{n \to \infty} (1 - p)^n = 0. \] ==> unproved
Let $k$ be the number of hits in $n$ trials. Then \[ \lim_{n \to \infty} k/n = 0. \] ==> unproved
Let $y$ be a function of $x$. Then \[ \int_0^1 x y \, dx = y/2. \] ==> unproved
We have \[ \int_0^1 dF = 1 \] and \[ \int_0^2 1 \, d\mu = 2. \] ==> unproved unproved
We have \[ \int p(x, y) \, dx \, dy = d \cdot y \int p(x, y) \, dx. \] ==> unproved
We have \[ \int_0^1 [x y^2]_0^x \, dx = \int_0^1 x y^2 \, dx. \] ==> unproved
Suppose that \[ |X| \le 1 \] with high probability. Then \[ \E[X^2] \le 1. \] ==> hypothesis unproved
Let $X$ be random. Consider the event \[ X \ge 1. \] Then \[ \Pr(X \ge 1) = 1. \] ==> definition refuted
Let $A$ be the event defined by $X \le 1$. Then \[ \E[X] \le 1. \] ==> unproved
Let $\tau$ be the first time $t$ such that $S_t \ge a$. Then \[ \Pr(S_t \ge a) = 1. \] ==> unproved
If $X \ge t$, the test outputs $1$. Then \[ \Pr(X \ge t) = 1. \] ==> unproved
We discard the points with $x_i < 0$. Then \[ \sum_{i=1}^n x_i \le 0. \] ==> unproved
Assume that $a_n \le 1$ for $n$ large enough. Then \[ \sum_{k=1}^n a_k \le n. \] ==> unproved
Assume that $a_j = 0$ outside the support. Then \[ \sum_{j=1}^d a_j = 0. \] ==> unproved
Let $\lambda$ be chosen by cross-validation. Then \[ \E[\lambda X] = \lambda \E[X]. \] ==> unproved
The threshold $t$ depends on the data. Then \[ \E[t X] = t \E[X]. \] ==> unproved
Both $n$ and $d$ tend to infinity. Then \[ \lim_{n \to \infty} d/n = 0. \] ==> unproved
Let $L$ be the negative log-likelihood. Then \[ e^{-L} \ge 1. \] ==> unproved
The design matrix is $X$ and the hat matrix is $H$. Then \[ HX = XH. \] ==> unproved
Let $A, B \succeq 0$. Then \[ AB = BA. \] ==> unproved
The prior of the class is $\pi$. Then \[ \pi \ge 1/2. \] ==> unproved
Let $x_1, \dots, x_n$ be real. Fix $i$ such that $x_i = 0$. Then \[ \sum_{i=1}^n x_i = 0. \] ==> unproved
Let $X_1, \dots, X_n$ have mean $0$. Let $j$ be the best arm. Then \[ \E[X_j] = 0. \] ==> unproved
Unlike the noiseless case, where $s = 0$, the labels are noisy. Then \[ b + s = b. \] ==> unproved
Suppose $X \le t$. This happens with probability $1/2$. Then \[ \E[X] \le t. \] ==> unproved
Select $\lambda > 0$ by cross-validation. Then \[ \E[\lambda X] = \lambda \E[X]. \] ==> unproved
Let $0 < w < 1$. Update $w \leftarrow 2w$. Then \[ w^2 < 1. \] ==> unproved
Let $k < n$ be integers. Then \[ x_n + \dots + x_k = 0. \] ==> unproved
Soit $x$ un réel. On a \[ (x - 1)^2 \ge 0, \] soit \[ x^2 + 1 \ge 3x. \] ==> proved refuted
Let $x$ and $y$ be real. Write \[ (x + y)^2 = x^2 + y^2. \] ==> refuted
Let $x$ be real. \ifx\a\b Assume $x > 0$. \fi Then \[ |x| = x. \] ==> suspect
"""
SCOPES = r"""
Let $x > 0$. Then \[ x^3 > 0. \] Now let $x$ be any real number. Then \[ |x| = x. \] ==> proved refuted
Let $x$ be real. If $x \ge 0$, then \[ |x| = x. \] Otherwise, \[ |x| = -x. \] ==> proved suspect
Let $x$ be real. If $x < 0$ then $|x| = -x$. Hence \[ |x| + x = 0. \] ==> suspect
Suppose $x \ge 0$. Then \[ |x| = x. \] Now suppose $x < 0$. Then \[ |x| = -x. \] ==> proved proved
Suppose $x \ge 0$. Then \[ |x| = x. \] The other case is alike. So \[ x^3 \ge 0. \] ==> proved suspect
Suppose $x > 1$. Then \[ x^2 > x. \] On the other hand, \[ x^3 > x^2. \] ==> proved proved
Let $q \ne 1$. Then \[ (q - 1)^2 > 0. \] If $q = 1$, \[ q^2 = q. \] ==> proved proved
Let $p = 1/2$. Then \[ p^2 = 1/4. \] For other values of $p$, \[ p(1 - p) = 1/4. \] ==> proved suspect
Let $x \in [0, 1]$. Then \[ x^2 \le x. \] For $x \ge 0$, \[ x^3 \le x. \] ==> proved suspect
Let $f(x) = x^2$. Then \[ f(1) = 1. \] For any convex $f$, \[ f(x) \ge 0. \] ==> proved unproved
Let $f(x) = x^2$. Then \[ f(1) = 1. \] For a general density $f$, \[ f(0) = 0. \] ==> proved unproved
Let $x \ge 0$. Then \[ x^3 \ge 0 \quad \forall x \in \R. \] ==> suspect
Let $X$ have mean $0$. Then \[ \E[2X] = 0. \] In general, \[ \E[X]^2 = 0. \] ==> proved suspect
Let $x > 0$. \begin{example} Let $x = 2$. \[ x^2 = 4 \] \end{example} So \[ x^2 = 2x. \] ==> proved refuted
\section{A} Let $x > 0$. \section{B} We have \[ |x| = x. \] ==> suspect
\section{A} Throughout, $x$ is positive. \section{B} We have \[ |x| = x. \] ==> proved
Let $x$ be real. Suppose $x^2 < 0$. Then \[ x = 1, \] which is absurd. So \[ x^2 \ge 0. \] ==> expected proved
"""
NOT_ACCUSED = r"""
Let $x$ be a small number. Then \[ e^x \le 1 + x + x^2. \] ==> suspect
Let $x$ be real. On $[0, 1]$, we have \[ x^2 \le x. \] ==> suspect
Let $x$ be real. Then \[ x^2 \le x \] unless $x < 0$ or $x > 1$. ==> suspect
Let $x$ be real. If $x \ge 0$ there is nothing to prove. Hence \[ |x| = -x. \] ==> suspect
Let $x$ be real. Then \[ (x + 1)^2 = x^2 + 1 \quad \text{since } x = 0 \] ==> suspect
Let $a$ and $b$ be real. By Assumption 2, \[ a \le b. \] ==> suspect
Let $X$ denote the outcome of a die. Then \[ \E[X] = 7/2. \] ==> suspect
Let $\theta \sim N(0, 1)$ and $X \sim N(\theta, 1)$. Then \[ \Var(X) = 2. \] ==> unproved
Let $b_n = n$ for $n \ge 2$, and $b_1 = 5$. Then \[ b_1 + b_2 = 7. \] ==> proved
Let $u_0 = 1$ and $u_n = n u_{n-1}$. Then \[ u_3 = 6. \] ==> proved
We have \[ [x - x \log x]_0^1 = 1. \] ==> suspect
Let $p \in [0, 1]$. Then \[ p \log p \le 0. \] ==> suspect
We have \[ \sum_{j=1}^2 p_{2j} = p_{21} + p_{22}. \] ==> suspect
Let $x$ be real. The rejection region is \[ |x| > 2. \] ==> suspect
Let $w$ be real. The update is \[ w = w - w/2. \] ==> suspect
Soit $n \ge 1$ un entier. Il faut donc que \[ n \ge 5. \] ==> statement
Let $X$ and $Y$ be independent. Then \[ \E_X[XY] = Y \E_X[X]. \] ==> unproved
Let $a, b, \eta > 0$. Balancing the two terms gives \[ \eta = \sqrt{a/b}. \] ==> suspect
Let $X$ be random. Replacing it by its centred version, we get \[ \E[X] = 0. \] ==> suspect
We find \[ 1/3 \approx 0.33, \] \[ 2/3 = 0.67 \] and \[ \pi \approx 3.25. \] ==> proved suspect refuted
"""


@pytest.mark.parametrize(
    "table",
    [GRANTED, NOT_GRANTED, SCOPES, NOT_ACCUSED],
    ids=["granted", "not granted", "scopes", "not accused"],
)
def test_outcomes(tmp_path, table):
    assert mismatches(tmp_path, table) == []


def test_without_the_prose_nothing_is_taken_from_it(tmp_path):
    [results] = check(tmp_path, [r"Let $x > 0$. Then \[ |x| = x. \]"], prose=False)
    assert outcomes(results) == "refuted"


def test_a_verdict_names_the_lines_that_it_took(tmp_path):
    text = "Let $x > 0$.\nLet $z < 0$.\nPut $y = 2x$.\nThen \\[ y > x. \\]\n"
    text += "Assume $u > 1$\nand $u < 0$. \\[ u = z \\]"
    [[proved, vacuous]] = check(tmp_path, [text])
    assert {(p.place.line, p.role) for p in proved.steps[0].premises} == {
        (1, "hypothesis"),
        (3, "definition"),
    }
    assert {p.place.line for p in vacuous.steps[0].premises} == {5, 6}


def test_a_suspect_shows_the_words_that_were_not_understood(tmp_path):
    [[result]] = check(tmp_path, [r"Let $X$ be a sub-Gaussian random variable. Then \[ \E[X^3] \le 1. \]"])
    assert any("sub-Gaussian" in doubt.text for doubt in result.steps[0].suspect.doubts)


def test_a_custom_is_shown_and_yields_to_the_text(tmp_path):
    step = r" we have \[ \log(1/\delta) > 0. \]"
    [customary], [stated] = check(tmp_path, ["Here" + step, r"For $\delta > 0$," + step])
    assert [premise.role for premise in customary.steps[0].premises] == ["custom"]
    assert (customary.verdict, stated.verdict) == ("proved", "refuted")


def test_a_language_is_only_a_table():
    table = {
        "abbreviations": [],
        "parts": {"theorem": ["satz"]},
        "cues": {"introduce": ["sei(|en)"]},
        "words": {},
        "properties": {"at_least": ["mindestens $"]},
        "results": {},
    }
    tags = [tag for tag, _, _ in language_from(table).tagged(["seien", "$", "mindestens", "$"])]
    assert [(tag.kind, tag.name) for tag in tags[::2]] == [
        ("introduce", "introduce"),
        ("property", "at_least"),
    ]


def test_each_meaning_has_a_phrase_or_a_notation():
    used = {tag.name for language in languages() for tag in language.phrases.values()}
    used.add("multinormal")  # what a normal law means of a vector
    assert [name for name, meaning in meanings().items() if name not in used and not meaning.written] == []


FORMULAS = r"""x | x > 0 | x = 1 | y = 2x | a_i \ge 0 | X_1, \dots, X_n | X \sim N(0, 1) | f(x) = x^2
 | f : \to | u_{n+1} = 2 u_n | i \in [n] | x \in | = | 2 | (x) | x, y \in \mathbb{R} | \frac12 = x
 | \sum_i a_i = 1 | := 3 | \Rightarrow | x =: | [0, 1] | \le 1 | \forall x > 0 | {} | (u_n) | \dots, b_n
 | x^2 \le 1 \text{ since } y | -x = 1 | \sqrt{x} = y | \sum_{x \in S} p(x) = 1"""


def jumble(rng: random.Random, words: int) -> str:
    language, formulas = rng.choice(languages()), FORMULAS.split("|")
    by_tag = {tag: " ".join(phrase) for phrase, tag in language.phrases.items()}
    cues = [phrase for tag, phrase in by_tag.items() if tag.kind != "property"]
    choices = [
        cues,
        cues,
        list(by_tag.values()),
        [",", ".", "(", ")", ":", "and", "zorp"],
        ["$"],
        ["$"],
        ["@"],
    ]
    text = " ".join(rng.choice(rng.choice(choices)) for _ in range(words))
    shapes = {"$": "$ {} $", "@": r"\[ {} \]"}
    return "".join(shapes[c].format(rng.choice(formulas).strip()) if c in shapes else c for c in text)


def test_no_prose_is_an_error(tmp_path):
    rng, path, blocks = random.Random(0), tmp_path / "jumble.tex", 0
    for _ in range(30):
        path.write_text(jumble(rng, 80), encoding="utf-8")
        blocks += len(read_notes(path).blocks)
    assert blocks > 100
