from pacsym.report.tally import theorem_states
from tests.notes.outcomes import check, outcomes

SUM = r"\sum_{k=1}^n \frac{\log k}{k^3 + \sqrt k}"
CIRCLE = r"""
\begin{theorem}\label{a} For all $n \ge 1$, \[ SUM \le 0.2. \] \end{theorem}
\begin{theorem}\label{b} For all $n \ge 1$, \[ 2 SUM \le 0.4. \] \end{theorem}
\begin{proof}[Proof of Theorem~\ref{a}] By Theorem~\ref{b}, \[ 3 SUM \le 0.6. \] \end{proof}
\begin{proof}[Proof of Theorem~\ref{b}] By Theorem~\ref{a}, \[ 4 SUM \le 0.8. \] \end{proof}
""".replace("SUM", SUM)


def test_theorems_that_cite_each_other_are_not_reached(tmp_path):
    (results,) = check(tmp_path, [CIRCLE])
    assert outcomes(results) == "open open follows follows"
    assert "circular" in results[0].steps[0].outcome.reason
    assert [found.state for found in theorem_states(results)] == ["unreached", "unreached"]


def test_earlier_lines_prove_nothing_from_an_assumption_with_no_value(tmp_path):
    none = r"\int_{-1}^1 \frac{1}{x^2} dx"
    text = rf"Suppose that $a \le {none}$. Then \[ a \le 1 + {none} \] and \[ a \le 2 + {none}. \]"
    (results,) = check(tmp_path, [text])
    assert outcomes(results) == "open open"
