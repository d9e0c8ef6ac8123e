"""A page of notes with a step of each outcome. Its line numbers count from `\\documentclass`, which is 1."""

from pacsym.checker.settings import Settings

# The steps that stay unproved would otherwise cost a long search.
QUICK = Settings(jobs=1, effort=0.03)

PAGE = r"""\documentclass{article}
\newtheorem{lemma}{Lemma}
\newtheorem{theorem}{Theorem}
\begin{document}
\section{The error function}
\begin{lemma}[Williams]\label{lem:erf}
For every $u > 0$,
\[ \operatorname{erf}(u) \le \sqrt{1 - e^{-4u^2/\pi}}. \]
\end{lemma}
\begin{theorem}\label{thm:twice}
Let $t > 0$. Then
\[ \operatorname{erf}(2t) \le t + \sqrt{1 - e^{-4(2t)^2/\pi}}. \]
\end{theorem}
\begin{proof}
By Lemma~\ref{lem:erf},
\[ \operatorname{erf}(2t) \le \sqrt{1 - e^{-4(2t)^2/\pi}}. \]
\end{proof}
\section{A slip}
Let $\varepsilon$ be a positive number, and put
\[ s := \varepsilon + 1. \]
\begin{theorem}[Square]\label{thm:square}
We have
\[ s^2 \ge 2\varepsilon. \]
\end{theorem}
\begin{proof}
\begin{align*}
s^2 &= \varepsilon^2 + \varepsilon + 1 \\
  &\ge 2\varepsilon - 1.
\end{align*}
\end{proof}
\section{A doubt}
Let $a$ and $b$ be real numbers. Suppose that $a$ is much tamer than $b$. Then
\[ a + b \le 2b + a/2. \]
\[ \sup \{ \text{<img src=x>} \} \approx e^x \]
\section{A clash}
Let $y > 2$ be a real number.
Assume also that $y^2 < 1$. Then
\[ y^3 \le y. \]
\section{A contradiction}
Let $z > 2$. Suppose, for a contradiction, that $z^2 < 1$. Then
\[ z^3 < z. \]
% pacsym: assume x > 0
\section{The end}
\end{document}
"""
