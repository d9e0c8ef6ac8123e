import csv
import html
import io
import json
import re
import shutil
import subprocess
import zipfile
from collections import Counter
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from xml.etree import ElementTree

import pytest
import typst

from pacsym.checker.pool import Pool
from pacsym.exams.assembly.papers import deal
from pacsym.exams.formats import markup
from pacsym.exams.formats import pdf as typesetting
from pacsym.exams.formats.data import exam_json, index_csv
from pacsym.exams.formats.latex import latex, missing
from pacsym.exams.formats.moodle import moodle
from pacsym.exams.formats.pdf import typst_source
from pacsym.exams.formats.qti import qti
from pacsym.exams.formats.web import Html
from pacsym.exams.question import Choices, Essay, Integers, Ordering
from pacsym.language.formulas import parse_claim
from pacsym.language.reader import library_lemmas
from pacsym.notation.latex import lay_out
from pacsym.notation.typst import to_typst
from tests.exams.conftest import AWKWARD, COURSE

QTI = {"": "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"}
MATH = re.compile(r"\\\((.*?)\\\)|\\\[(.*?)\\\]")


def variants_of(exam):
    return [(slot, question) for slot in exam.slots for question in slot.variants]


def assert_sound_html(text):
    """It is well formed, so < and & are escaped, and all its LaTeX is between MathJax's delimiters."""
    ElementTree.fromstring(f"<div>{text}</div>")
    assert not re.search(r"[\\$]", MATH.sub("", re.sub(r"<span>.</span>", "", text)))


# ---- Moodle


@pytest.fixture
def quiz(exam_in):
    return ElementTree.fromstring(moodle(exam_in("fr", title="/A/B & <b>/")))


def moodle_questions(quiz, exam):
    questions = [question for question in quiz if question.get("type") != "category"]
    return zip(questions, variants_of(exam), strict=True)


def test_moodle_has_a_category_before_the_variants_of_each_exercise(quiz, slots, exam_in):
    assert quiz.tag == "quiz" and {question.tag for question in quiz} == {"question"}
    runs = [list(run) for _, run in groupby(quiz, lambda question: question.get("type") == "category")]
    assert [len(run) for run in runs] == [n for slot in slots for n in (1, len(slot.variants))]
    # This is how Moodle parts the path.
    paths = [re.split(r"(?<!/)/(?!/)", run[0].findtext("category/text")) for run in runs[::2]]
    assert {(top, title.replace("//", "/").strip()) for top, title, _ in paths} == {
        ("$course$", f"/A/B & <b>/ ({exam_in('fr', title='/A/B & <b>/').identifier})")
    }
    assert len({name for _, _, name in paths}) == len(slots)


def test_moodle_questions_have_a_name_points_and_a_worked_solution(quiz, exam_in):
    for question, (slot, _) in moodle_questions(quiz, exam_in()):
        assert question.findtext("name/text") and float(question.findtext("defaultgrade")) == slot.points
        for tag in ("questiontext", "generalfeedback"):
            assert question.find(tag).get("format") == "html" and len(question.findtext(f"{tag}/text")) > 40
        for element in question.findall(".//*[@format='html']/text"):
            assert_sound_html(element.text or "")


def test_moodle_keys(quiz, exam_in):
    seen, writer = set(), Html("fr")
    for question, (_, made) in moodle_questions(quiz, exam_in()):
        kind, answers = question.get("type"), question.findall("answer")
        seen.add(kind)
        match made.response:
            case Integers(((_, value),)):
                (answer,) = answers
                assert (kind, answer.get("fraction")) == ("numerical", "100")
                assert (answer.findtext("text"), answer.findtext("tolerance")) == (str(value), "0")
            case Integers(blanks):
                gaps = re.findall(r"\{\d+:([A-Z]+):(.*?)\}", question.findtext("questiontext/text"))
                assert kind == "cloze" and gaps == [("NUMERICAL", f"={value}:0") for _, value in blanks]
            case Choices(choices, fixed):
                assert (kind, question.findtext("single")) == ("multichoice", "true")
                assert question.findtext("shuffleanswers") == ("false" if fixed else "true")
                assert {
                    (a.findtext("text"), a.get("fraction"), a.findtext("feedback/text")) for a in answers
                } == {
                    (writer.text(c.text, True), "100" if c.correct else "0", writer.text(c.feedback))
                    for c in choices
                }
            case Ordering(lines):
                shown = [
                    (int(x.findtext("answer/text")), x.findtext("text")) for x in question.iter("subquestion")
                ]
                assert (kind, question.findtext("shuffleanswers")) == ("matching", "false")
                assert shown != sorted(shown) == [(n, writer.text(x, True)) for n, x in enumerate(lines, 1)]
            case Essay():
                assert kind == "essay" and question.findtext("graderinfo/text")
    assert seen == {"numerical", "cloze", "multichoice", "matching", "essay"}


def test_no_two_exams_share_a_moodle_category_or_a_canvas_identifier(exam_in):
    exam = exam_in()
    fewer = tuple(replace(slot, variants=slot.variants[:1]) for slot in exam.slots)
    others = [exam_in(**change) for change in ({"title": "B"}, {"seed": 9}, {"instructions": "No notes."})]
    names = Counter()
    for each in (exam, replace(exam, slots=fewer), exam_in("fr"), *others):
        names.update({path.text for path in ElementTree.fromstring(moodle(each)).findall(".//category/text")})
        with zipfile.ZipFile(io.BytesIO(qti(each))) as archive:
            _, assessment, meta = (ElementTree.fromstring(archive.read(name)) for name in archive.namelist())
        names.update([meta.get("identifier"), *(x.get("ident") for x in assessment.findall(".//item", QTI))])
    assert set(names.values()) == {1}


def test_a_moodle_export_says_which_settings_and_marks_to_enter(pacsym):
    Path("exam.toml").write_text("[questions]\nradon = 1\nconjunction = 1\n[points]\nradon = 2.5")
    told = pacsym("exam", "exam.toml", COURSE, "--format", "moodle").err
    paths = [path.text.split("/") for path in ElementTree.parse("exam.xml").findall(".//category/text")]
    for (_, top, name), mark in zip(paths, (1, 2.5), strict=True):
        assert f"'{top}'" in told and f"  {name}: {mark}\n" in told
    assert "Maximum grade: 3.5" in told and "Attempts allowed: 1" in told and "Review options" in told


# ---- Canvas


@pytest.fixture
def package(exam_in):
    with zipfile.ZipFile(io.BytesIO(qti(exam_in(instructions=AWKWARD)))) as archive:
        return {name: ElementTree.fromstring(archive.read(name)) for name in archive.namelist()}


def test_the_qti_package_lists_its_files_and_keeps_text_as_text(package, exam_in):
    manifest, assessment, meta = package
    assert manifest == "imsmanifest.xml" and meta.endswith("/assessment_meta.xml")
    assert [file.get("href") for file in package[manifest].findall(".//{*}file")] == [assessment, meta]
    assert package[assessment].tag == f"{{{QTI['']}}}questestinterop"
    assert (
        package[assessment].find("assessment", QTI).get("title")
        == package[meta].findtext("{*}title")
        == AWKWARD
    )
    description = package[meta].findtext("{*}description")
    assert AWKWARD in "".join(ElementTree.fromstring(f"<div>{description}</div>").itertext())
    assert not MATH.search(description)
    assert float(package[meta].findtext("{*}points_possible")) == exam_in().total
    groups = package[assessment].findall(".//section/section", QTI)
    assert len(groups) == sum(len(slot.variants) > 1 for slot in exam_in().slots)
    assert {group.findtext(".//selection_number", namespaces=QTI) for group in groups} == {"1"}


def test_canvas_shows_neither_answers_nor_solutions_on_submission(package):
    *_, meta = package.values()
    settings = [
        meta.findtext("{*}" + tag) for tag in ("show_correct_answers", "hide_results", "allowed_attempts")
    ]
    assert settings == ["false", "always", "1"]


def rewarded(item):
    """For each answer that scores, its text; or the number, for a field."""
    labels = {
        x.get("ident"): x.findtext(".//mattext", "", QTI) for x in item.findall(".//response_label", QTI)
    }
    rules = [rule for rule in item.findall(".//respcondition", QTI) if rule.find("setvar", QTI) is not None]
    assert sum(float(rule.findtext("setvar", "", QTI)) for rule in rules) == pytest.approx(100, abs=0.02)
    return [labels.get(right, right) for rule in rules for right in [rule.findtext(".//varequal", "", QTI)]]


def test_qti_keys(package, exam_in):
    items, writer = list(package.values())[1].findall(".//item", QTI), Html("en")
    assert len({item.get("ident") for item in items}) == len(items)
    for item, (slot, made) in zip(items, variants_of(exam_in()), strict=True):
        about = {field[0].text: field[1].text for field in item.findall(".//qtimetadatafield", QTI)}
        kind, text = about["question_type"], item.findtext("presentation/material/mattext", "", QTI)
        assert float(about["points_possible"]) == slot.points
        shown = {link.get("linkrefid") for link in item.findall(".//displayfeedback", QTI)}
        assert "general_fb" in shown and shown == {x.get("ident") for x in item.findall("itemfeedback", QTI)}
        for material in item.findall(".//mattext[@texttype='text/html']", QTI):
            assert_sound_html(material.text)
        match made.response:
            case Integers(((_, value),)):
                limits = [item.findtext(f".//{tag}", "", QTI) for tag in ("vargte", "varlte")]
                assert kind == "numerical_question" and [*rewarded(item), *limits] == [str(value)] * 3
            case Integers(blanks):
                assert kind == "fill_in_multiple_blanks_question" and "[gap1]" in text and "[gap2]" in text
                assert rewarded(item) == [str(value) for _, value in blanks]
            case Choices(choices):
                assert kind == "multiple_choice_question"
                assert rewarded(item) == [writer.text(c.text, True) for c in choices if c.correct]
            case Ordering(lines):
                listed = dict(re.findall(r"<p><strong>(.)\.</strong> (.*?)</p>", text))
                assert kind == "multiple_dropdowns_question"
                assert [listed[letter] for letter in rewarded(item)] == [writer.text(x, True) for x in lines]
                options = item.findall(".//response_label//mattext", QTI)
                assert {(option.get("texttype"), len(option.text)) for option in options} == {
                    ("text/plain", 1)
                }
            case Essay():
                assert kind == "essay_question"


def test_every_number_that_a_student_types_is_a_positive_integer(exam_in):
    values = [
        v for _, question in variants_of(exam_in()) for _, v in getattr(question.response, "blanks", ())
    ]
    assert len(values) > 10 and all(type(value) is int and value >= 1 for value in values)


# ---- Paper


def in_a_worker(task):
    """Typst starts threads. Once they run in this process, it hangs in every worker that is forked later."""
    with Pool(lambda _: task(), 1) as pool:
        pool.submit("", 120)
        while not (ended := pool.collect()):
            pass
    return ended[0][1]


def pdf(*arguments):
    return in_a_worker(lambda: typesetting.pdf(*arguments))


def text_of(content, folder):
    if not shutil.which("pdftotext"):
        pytest.skip("pdftotext is not installed")
    (folder / "read.pdf").write_bytes(content)
    return subprocess.run(
        ["pdftotext", "-layout", folder / "read.pdf", "-"], capture_output=True, text=True
    ).stdout


def squeezed(text):
    return re.sub(r"\s", "", text).replace("’", "'").replace("ˆ", "^").replace("˜", "~")


def test_a_pdf_is_the_same_each_time_and_has_no_date(exam_in):
    exam = exam_in()
    content = pdf(exam, [exam.first], False)
    assert content.startswith(b"%PDF") and content == pdf(exam, [exam.first], False)
    assert b"CreationDate" not in content and b"CreateDate" not in content


@pytest.mark.parametrize(("language", "word"), [("en", "Put in order"), ("fr", "Remettez dans l'ordre")])
def test_a_pdf_and_its_key_share_a_code_and_keep_names_as_text(exam_in, language, word, tmp_path):
    exam = exam_in(language)
    paper, key = (squeezed(text_of(pdf(exam, exam.papers[:1], is_key), tmp_path)) for is_key in (False, True))
    for text in (paper, key):
        assert text.count(squeezed(AWKWARD)) == 2 and exam.papers[0].code in text and squeezed(word) in text
    assert "Solution" in key and "Solution" not in paper


def test_a_paper_holds_no_answer_even_in_its_source(exam_in):
    exam = exam_in()
    assert "tick(true)" not in typst_source(exam, [exam.first], False)
    assert "tick(true)" in typst_source(exam, [exam.first], True)
    paper, key = (latex(exam, exam.first, is_key).decode() for is_key in (False, True))
    for mark in ("\\CorrectChoice ", "\\begin{solution}", ",answers]"):
        assert mark in key and mark not in paper


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
@pytest.mark.parametrize(("language", "key"), [("en", False), ("fr", True)])
def test_the_latex_compiles_and_keeps_names_as_text(exam_in, language, key, tmp_path):
    if not subprocess.run(["kpsewhich", "exam.cls"], capture_output=True).stdout:
        pytest.skip("exam.cls is not installed")
    every = "".join(c for c in map(chr, range(0xA1, 0x2300)) if not missing(c, pdflatex=True))
    exam = exam_in(language, title="Dvořák %", instructions=" ".join(every))
    (tmp_path / "a.tex").write_bytes(latex(exam, exam.papers[0], key))
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-no-shell-escape", "a.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert run.returncode == 0 and "Overfull \\hbox" not in run.stdout, run.stdout
    assert "Missing character" not in (tmp_path / "a.log").read_text(errors="replace")
    text = squeezed(text_of((tmp_path / "a.pdf").read_bytes(), tmp_path))
    assert squeezed(AWKWARD) in text and exam.papers[0].code in text


@pytest.mark.parametrize(
    ("form", "name", "code", "message"),
    [
        # No font has a character that Unicode has not assigned.
        ("pdf", "Zo\u0378", 2, "the PDF would have empty boxes in the name of s2, Zo"),
        ("pdf", "Nguyễn Жуков", 0, ""),
        ("latex", "李", 2, "LaTeX's fonts lack characters in the name of s2, 李 (U+674E"),
        ("latex", "Nguyễn", 0, "compile with lualatex"),
    ],
)
def test_a_name_that_would_not_print_gets_a_message_first(pacsym, form, name, code, message):
    Path("exam.toml").write_text("variants = 1\n[questions]\nconjunction = 1")
    Path("class.csv").write_text(f"id,name\ns2,{name}\n", encoding="utf-8")
    ran = pacsym("exam", "exam.toml", COURSE, "--students", "class.csv", "--format", form)
    assert ran.code == code and message in ran.err and Path("exam").exists() == (code == 0)


def test_a_papers_code_says_nothing_of_its_answers(spec, slots):
    slot = next(slot for slot in slots if slot.kind == "sample_size")
    question = slot.variants[0]
    ((label, value),) = question.response.blanks
    pair = [question, replace(question, response=Integers(((label, value + 1),)))]
    assert len({deal(spec, [replace(slot, variants=(each,))], []).first.code for each in pair}) == 1


def test_french_has_decimal_commas_and_both_languages_write_ln():
    formula = parse_claim("log(x) <= 0.05*log2(x)").goal
    assert markup.laid_out(formula, "fr").latex == r"\ln(x) \le 0{,}05 \log_{2}(x)"
    assert html.unescape(Html("en").math(formula)) == r"\(\ln(x) \le 0.05 \log_{2}(x)\)"


def test_typst_sets_every_formula_of_the_library():
    formulas = [part for lemma in library_lemmas().values() for part in (*lemma.assumptions, lemma.goal)]
    formulas.append(parse_claim("R_hat_n*h_star^2 + eps''/année < abs(floor(x_1)) + ceil(1/2)").goal)
    source = "\n\n".join(f"$ {to_typst(lay_out(formula))} $" for formula in dict.fromkeys(formulas))

    def compiled():
        content, warnings = typst.compile_with_warnings(source.encode(), ignore_system_fonts=True)
        return content, list(map(str, warnings))

    content, warnings = in_a_worker(compiled)
    assert content.startswith(b"%PDF") and not warnings
    assert to_typst(lay_out(parse_claim("eps/2 <= x^(m - 1)").goal)) == "frac(ε, 2) ≤ x^(m - 1)"


# ---- Data


def test_json_gives_the_key_of_each_students_own_order_of_choices(exam_in):
    data = json.loads(exam_json(exam_in()))
    assert data["title"] == data["papers"][0]["name"] == AWKWARD and data["points"] == 22.5
    for question in (question for paper in data["papers"] for question in paper["questions"]):
        assert all(question[key] for key in ("kind", "prompt", "answer", "solution", "facts"))
        right = [choice for choice in question.get("choices", ()) if choice["correct"]]
        for choice in right:
            assert len(right) == 1 and question["answer"] == choice["label"]
            assert f"\n{choice['label']}. {choice['text']}" in question["prompt"]
        if "lines" in question:
            assert question["answer"] != ", ".join(line["label"] for line in question["lines"])


def test_a_spreadsheet_runs_no_cell_of_the_index(exam_in):
    exam = exam_in()
    _, first, second, _ = csv.reader(io.StringIO(index_csv(exam, ".pdf").decode("utf-8-sig")))
    assert first[:3] == ["../a/b", AWKWARD, exam.papers[0].code] and second[:2] == ["'=1+1", "'=cmd()"]


def test_typst_sets_a_named_function_and_a_word_with_greek_in_it():
    box = lay_out(parse_claim("sin(αβ) <= 0.5").goal, decimal_mark=",")
    assert to_typst(box) == r'op("sin") \( op(italic("αβ")) \) ≤ 0 class("normal", \,) 5'
