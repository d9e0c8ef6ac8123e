"""The report page, as text and as Chromium lays it out."""

import html
import json
import re
import shutil
import subprocess

import pytest

from pacsym.checker.documents import check_documents
from pacsym.checker.sources import read_documents
from pacsym.language.formulas import parse_expression
from pacsym.report.html import render_html
from pacsym.report.mathml import latex_to_mathml, to_mathml
from pacsym.report.witness_plot import plot_through
from tests.cli.lecture import PAGE, QUICK

DERIV = """
cited folklore
  source "<script>alert(1)</script> & co"
  let f : real -> real
  let x : real
  assume forall y : real, f(y) >= y^2
  show f(x) >= 0

theorem exp_above_line
  let x : real
  calc x < 1 + x <= exp(x)

theorem too_tight
  let p : real
  assume 0 <= p <= 1
  show p*(1 - p) <= 1/5

erratum misprint
  let x : real
  repair exp_above_line
  show exp(x) <= 1 + x
"""
LATEX = r"""
\[ \sqrt{x}^2 = x \approx y \]
\[ \Pr(A \cap B) = \Pr(A) \Pr(B) \]
\[ (a + b + c + d)^2 = a^2 + b^2 + c^2 + d^2 + 2ab + 2ac + 2ad + 2bc + 2bd + 2cd \]
"""
MEASURE = """
<iframe id="frame" style="border: 0; width: %dpx; height: 800px" srcdoc="%s"></iframe><pre id="out"></pre>
<script>
frame.onload = () => {
  const page = frame.contentDocument, box = element => element.getBoundingClientRect();
  const all = selector => [...page.querySelectorAll(selector)];
  const [top, bottom] = page.querySelector("article div.step mfrac").children;
  out.textContent = JSON.stringify({
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    stacked: box(top).bottom <= box(bottom).top,
    plot: box(page.querySelector("figure svg")).width,
    clipped: all(".step .formula").filter(f => f.scrollWidth > f.clientWidth + 1).length,
    verdicts: all(".step .badge").filter(b => box(b).right <= innerWidth).map(b => b.innerText),
    loaded: frame.contentWindow.performance.getEntriesByType("resource").length,
  });
};
</script>
"""


@pytest.fixture(scope="module")
def documents(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    for name, text in {"a.deriv": DERIV, "b.tex": LATEX, "c.tex": PAGE}.items():
        (folder / name).write_text(text)
    return read_documents([folder])


@pytest.fixture(scope="module")
def results(documents):
    return check_documents(documents, QUICK)


@pytest.fixture(scope="module")
def page(results, documents):
    return render_html(results, documents)


def listed(section):
    groups = re.findall(r"(?s)<summary><h2>([^<]*) <span(.*?)</ul>", section)
    return [(heading, re.findall(r">(\w+\.\w+:\d+)</a>", body)) for heading, body in groups]


def test_the_summary_lists_wrong_steps_and_no_confirmed_erratum(page):
    assert listed(page[page.index('id="summary"') :]) == [("False as stated", ["a.deriv:16"])]


def test_notes_open_with_mistakes_then_suspects_then_theorems(page):
    assert listed(page[: page.index("All displays")]) == [
        ("Mistakes", ["b.tex:2", "b.tex:3", "c.tex:27", "c.tex:38"]),
        ("Suspects", ["c.tex:33"]),
        ("Theorems", ["c.tex:6", "c.tex:10", "c.tex:21"]),
    ]


def test_a_display_is_under_its_theorem_with_its_premises_folded(page):
    article = next(part for part in page.split("<article") if "<h3>Theorem (Square)</h3>" in part)
    assert re.findall(r'"where">line (\d+)', article) == ["23", "27", "28"]
    folded = re.search(r"(?s)</summary>(.*?)</details>", article)[1]
    assert "<code>s^2 &gt;= 2*varepsilon</code>" in folded and "Hypothesis, line 19" in folded


def test_an_unread_step_is_typeset_as_written(page):
    row = next(part for part in page.split("<summary") if '"where">line 34' in part)
    assert "<mo>≈</mo><msup><mi>e</mi><mrow><mrow><mi>x</mi>" in row.partition("</summary>")[0]


@pytest.mark.parametrize(
    ("latex", "part"),
    [
        (r"\begin{pmatrix} a & b \\ c & d \end{pmatrix}", "<mo>(</mo><mtable><mtr><mtd>"),
        (r"\{ x < 1", "<mo>&lt;</mo>"),
        (r"x^{<b>}^2", "<code>x^{&lt;b&gt;}^2</code>"),
    ],
)
def test_any_latex_is_shown(latex, part):
    assert part in latex_to_mathml(latex)


def test_every_link_leads_into_the_page(page, results):
    targets = set(re.findall(r'href="([^"]*)"', page))
    assert targets <= {f"#{name}" for name in re.findall(r' id="([^"]*)"', page)}
    used = {support.name for result in results for support in result.supports} - {"lem:erf"}
    assert used and all(f"<h3>{name}</h3>" in page for name in used)


def test_the_documents_text_stays_text(page):
    assert not re.search(r"<(script|img|link)|url\(|@import", page)
    assert "&lt;script&gt;alert(1)&lt;/script&gt; &amp; co" in page and "&lt;img src=x&gt;" in page


def test_a_counterexample_shows_both_sides_and_the_line_to_paste(page):
    assert re.search(r"Left side</dt><dd>1/4</dd>\s*<dt>Right side</dt><dd>1/5</dd>", page)
    assert r"% pacsym: assume $x \ge 0$" in page


def test_the_plot_passes_through_the_failing_point(results):
    [step] = next(result for result in results if result.name == "too_tight").steps
    plot = plot_through(step.outcome.witness, step.claim)
    assert all((plot.at, mark) in stretch for [stretch], mark in zip(plot.curves, plot.marks, strict=True))
    assert plot.marks[0] < plot.marks[1]  # heights grow downwards
    assert {label for _, label in plot.x_ticks} == {"0", "0.5", "1"}
    [(start, width)] = plot.failing
    assert start < plot.at < start + width


def test_no_results_make_a_page_too():
    assert "Nothing to check" in render_html([])


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
@pytest.mark.parametrize("width", [1100, 360])
def test_layout_in_chromium(page, results, tmp_path, width):
    (tmp_path / "frame.html").write_text(
        '<meta charset="utf-8">' + MEASURE % (width, html.escape(page)), encoding="utf-8"
    )
    flags = "no-sandbox disable-gpu disable-quic no-first-run disable-background-networking disable-sync"
    command = [
        "chromium",
        "--headless",
        "--disable-component-update",
        *(f"--{flag}" for flag in flags.split()),
    ]
    command += [f"--user-data-dir={tmp_path / 'profile'}", "--window-size=1200,900", "--dump-dom"]
    dom = subprocess.run(
        [*command, (tmp_path / "frame.html").as_uri()], capture_output=True, timeout=120
    ).stdout
    seen = json.loads(re.search(r'<pre id="out">(\{.*?\})</pre>', dom.decode())[1])
    assert (seen["overflow"], seen["clipped"], seen["loaded"], seen["stacked"]) == (0, 0, 0, True)
    assert 250 < seen["plot"] <= width
    assert len(seen["verdicts"]) == sum(len(result.steps) + len(result.block.given) for result in results)


def test_a_power_of_a_member_has_its_scripts_stacked():
    square = parse_expression("x_1^2", {}, undeclared_are_real=True)
    assert "<msubsup><mi>x</mi>" in to_mathml(square)
