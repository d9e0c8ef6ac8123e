"""Times the reading of a long document: python -m tests.benchmarks.latex_reading [PAGES]."""

import resource
import sys
import tempfile
import time
from pathlib import Path

from pacsym.notes.reader import read_notes

LIMIT_SECONDS_A_PAGE = 5 / 200
PREAMBLE = r"""\documentclass{article}
\usepackage{amsmath,amssymb,mathtools}
\newcommand{\eps}{\varepsilon}
\newcommand{\risk}[2][n]{\widehat{R}_{#1}\left(#2\right)}
\DeclareMathOperator{\E}{\mathbb{E}}
\DeclarePairedDelimiter{\norm}{\lVert}{\rVert}
% pacsym: assume $0 < \eps < 1$
\begin{document}
"""
PROSE = (
    r"Fix a class $\mathcal{H}$ and a sample of size $n \ge 1$. For \emph{each} $h$ the empirical risk "
    r"$\risk{h}$ is a mean of independent terms, so that it falls within $\eps$ of its own mean except on an "
    "event whose probability decays quickly with the size of the sample, as the next lines show. "
) * 2
# NUMBER differs on every page, so that nothing is read twice.
PAGE = rf"""{PROSE}
% pacsym: let n : int
% pacsym: assume n >= NUMBER
\begin{{align*}}
  \Pr\left(\sup_{{h \in \mathcal{{H}}}} |\risk{{h}} - R(h)| > \eps\right)
    &\le \sum_{{j=1}}^{{M}} \Pr\left(|\risk{{h_j}} - R(h_j)| > \eps\right) && \text{{union bound}} \\
    &\le 2M \exp\left(-\frac{{n \eps^2}}{{NUMBER}}\right) \\
    &\le \delta.
\end{{align*}}
{PROSE}
\[ \E\norm*{{w + NUMBER v}}^2 \le 2\E\norm{{w}}^2 + 2 \sqrt{{\frac{{d \log(en/d)}}{{n}}}} \]
\begin{{equation}} \begin{{split}}
  p(1 - p) + \frac{{\eps}}{{NUMBER}} &= \frac14 - \left(p - \frac12\right)^2 + \frac{{\eps}}{{NUMBER}} \\
    &\le \frac14 + \eps
\end{{split}} \end{{equation}}
{PROSE}
$$ \sum_{{i=0}}^{{d}} \binom{{n}}{{i}} \le \left(\frac{{en}}{{d}}\right)^d \le NUMBER n^d $$
\newpage
"""


def write_document(folder: Path, pages: int) -> Path:
    """Ten pages a file."""
    inputs = []
    for first in range(0, pages, 10):
        numbers = range(first + 2, min(first + 10, pages) + 2)
        (folder / f"part{first}.tex").write_text("".join(PAGE.replace("NUMBER", str(n)) for n in numbers))
        inputs.append(f"\\input{{part{first}}}\n")
    main = folder / "main.tex"
    main.write_text(PREAMBLE + "".join(inputs) + "\\end{document}\n")
    return main


def main() -> int:
    pages = int(sys.argv[1]) if sys.argv[1:] else 200
    with tempfile.TemporaryDirectory() as folder:
        path = write_document(Path(folder), pages)
        size = sum(file.stat().st_size for file in Path(folder).iterdir())
        start = time.process_time()
        document = read_notes(path)
        seconds = time.process_time() - start
    steps = [step for block in document.blocks for step in block.steps]
    read = sum(step.formula is not None for step in steps)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(f"{pages} pages, {size // 1000} kB, {len(document.blocks)} displays")
    print(f"{read} of {len(steps)} steps read")
    print(f"{seconds:.2f} s of CPU, {peak} MB at the peak")
    return int(read < len(steps) or seconds > pages * LIMIT_SECONDS_A_PAGE)


if __name__ == "__main__":
    sys.exit(main())
