"""An exam as a QTI 1.2 package for Canvas: a group for each exercise, from which one variant is drawn."""

from __future__ import annotations

import io
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from xml.etree.ElementTree import Element

from pacsym.exams.assembly.bank import ExamSlot
from pacsym.exams.assembly.papers import Exam
from pacsym.exams.formats import markup
from pacsym.exams.formats.web import Html, node, xml_bytes
from pacsym.exams.question import Choices, Essay, Integers, Ordering, Question
from pacsym.exams.text import COLON

_QTI = "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"
_PACKAGE = "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"
_CANVAS = "http://canvas.instructure.com/xsd/cccv1p0"
_ONLY = "response1"
HIDDEN_RESULTS = (
    "the quiz hides the answers and solutions from students. To show them once everyone has sat it, "
    "tick 'Let Students See Their Quiz Responses' in its details"
)


def qti(exam: Exam) -> bytes:
    plain, html = markup.Plain(exam.spec.language), Html(exam.spec.language)
    # Canvas takes a second import with the same identifier for an update of the first.
    ident = f"pacsym_{exam.identifier}"
    title = plain.text(markup.title_of(exam))
    root = node("section", ident="root_section")
    for number, slot in enumerate(exam.slots, 1):
        name = plain.text(markup.name_of(number, slot))
        items = [
            _item(f"{ident}_{number}_{index}", name, slot, question, html)
            for index, question in enumerate(exam.pool(number), 1)
        ]
        worth = node("selection_extension", node("points_per_item", markup.decimal(slot.points)))
        draw = node("selection_ordering", node("selection", node("selection_number", "1"), worth))
        root.extend(
            [node("section", draw, *items, ident=f"{ident}_{number}", title=name)] if items[1:] else items
        )
    assessment = node("assessment", _metadata(cc_maxattempts="1"), root, ident=ident, title=title)
    settings = node(
        "quiz",
        node("title", title),
        node("description", html.blocks(markup.instructions_of(exam))),
        node("shuffle_answers", "false"),  # steps keep their order; other choices are shuffled already
        node("quiz_type", "assignment"),
        node("points_possible", markup.decimal(exam.total)),
        node("allowed_attempts", "1"),
        node("show_correct_answers", "false"),
        node("hide_results", "always"),  # or the general feedback, which is the solution, shows all the same
        node("available", "false"),
        identifier=ident,
        xmlns=_CANVAS,
    )
    questions, meta = f"{ident}/{ident}.xml", f"{ident}/assessment_meta.xml"
    files = {
        "imsmanifest.xml": _manifest(ident, questions, meta),
        questions: node("questestinterop", assessment, xmlns=_QTI),
        meta: settings,
    }
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path, content in files.items():
            entry = zipfile.ZipInfo(path)  # dated 1980, so the bytes never change
            entry.create_system, entry.external_attr = 3, 0o644 << 16
            archive.writestr(entry, xml_bytes(content))  # stored: versions of zlib compress differently
    return packed.getvalue()


def _manifest(ident: str, questions: str, meta: str) -> Element:
    needs = node("dependency", identifierref=f"{ident}_meta")
    kind = "associatedcontent/imscc_xmlv1p1/learning-application-resource"
    resources = node(
        "resources",
        node("resource", node("file", href=questions), needs, identifier=ident, type="imsqti_xmlv1p2"),
        node("resource", node("file", href=meta), identifier=f"{ident}_meta", type=kind, href=meta),
    )
    about = node("metadata", node("schema", "IMS Content"), node("schemaversion", "1.1.3"))
    return node(
        "manifest", about, node("organizations"), resources, identifier=f"{ident}_manifest", xmlns=_PACKAGE
    )


def _metadata(**fields: str) -> Element:
    pairs = ((node("fieldlabel", label), node("fieldentry", entry)) for label, entry in fields.items())
    return node("qtimetadata", *(node("qtimetadatafield", *pair) for pair in pairs))


def _material(content: str, kind: str = "text/html") -> Element:
    return node("material", node("mattext", content, texttype=kind))


def _answered(value: str, comparison: str = "varequal") -> Element:
    return node(comparison, value, respident=_ONLY)


@dataclass
class _Item:
    """The parts of an item that depend on how it is answered."""

    ident: str
    text: str
    inputs: list[Element] = field(default_factory=list)
    rules: list[Element] = field(default_factory=list)
    feedback: list[Element] = field(default_factory=list)

    def rule(self, condition: Element, action: Element, last: bool = False) -> None:
        attributes = {"continue": "No" if last else "Yes"}
        self.rules.append(node("respcondition", node("conditionvar", condition), action, **attributes))

    def tell(self, condition: Element, name: str, content: str) -> None:
        self.rule(condition, node("displayfeedback", feedbacktype="Response", linkrefid=name))
        self.feedback.append(node("itemfeedback", node("flow_mat", _material(content)), ident=name))

    def reward(self, condition: Element) -> None:
        self.rule(condition, node("setvar", "100", action="Set", varname="SCORE"), last=True)

    def gap(self, label: str, options: Sequence[str], right: str, count: int) -> None:
        """One of several gaps. Canvas shows no HTML in them, so their options are letters or digits."""
        number = len(self.inputs) + 1
        name = f"gap{number}"
        self.text += f"<p>{label} [{name}]</p>"
        idents = {option: f"{self.ident}_{number}_{index}" for index, option in enumerate(options, 1)}
        labels = [node("response_label", _material(o, "text/plain"), ident=i) for o, i in idents.items()]
        choice = node("render_choice", *labels)
        self.inputs.append(
            node("response_lid", _material(name, "text/plain"), choice, ident=f"response_{name}")
        )
        share = node("setvar", f"{float(Fraction(100, count)):.2f}", action="Add", varname="SCORE")
        self.rule(node("varequal", idents[right], respident=f"response_{name}"), share)

    def field(self, **attributes: str) -> None:
        box = node("render_fib", node("response_label", ident="answer1"), **attributes)
        self.inputs.append(node("response_str", box, ident=_ONLY, rcardinality="Single"))


def _item(ident: str, name: str, slot: ExamSlot, question: Question, html: Html) -> Element:
    item, response = _Item(ident, html.blocks(question.prompt)), question.response
    item.tell(node("other"), "general_fb", html.blocks(question.solution))
    match response:
        case Integers(((_, value),)):
            kind = "numerical_question"
            item.field(fibtype="Decimal")
            within = node("and", _answered(str(value), "vargte"), _answered(str(value), "varlte"))
            item.reward(node("or", _answered(str(value)), within))
        case Integers(blanks):
            kind = "fill_in_multiple_blanks_question"
            for label, value in blanks:
                item.gap(html.text((label, " =")), [str(value)], str(value), len(blanks))
        case Choices(choices):
            kind = "multiple_choice_question"
            labels = node("render_choice")
            item.inputs.append(node("response_lid", labels, ident=_ONLY, rcardinality="Single"))
            named = {f"{ident}_{index}": choice for index, choice in enumerate(choices, 1)}
            for label, choice in named.items():
                labels.append(node("response_label", _material(html.text(choice.text, True)), ident=label))
                if choice.feedback:
                    item.tell(_answered(label), f"{label}_fb", html.text(choice.feedback))
            item.reward(_answered(next(label for label, choice in named.items() if choice.correct)))
        case Ordering():
            kind = "multiple_dropdowns_question"
            lines = markup.lettered(response)
            item.text += "".join(f"<p><strong>{x}.</strong> {html.text(line, True)}</p>" for x, line in lines)
            item.text += html.blocks([(markup.SAY.order, COLON)])
            for place, letter in enumerate(markup.right_letters(response), 1):
                item.gap(f"{place}.", [option for option, _ in lines], letter, len(lines))
        case Essay():
            kind = "essay_question"
            item.field()
    score = node("decvar", maxvalue="100", minvalue="0", varname="SCORE", vartype="Decimal")
    return node(
        "item",
        node("itemmetadata", _metadata(question_type=kind, points_possible=markup.decimal(slot.points))),
        node("presentation", _material(item.text), *item.inputs),
        node("resprocessing", node("outcomes", score), *item.rules),
        *item.feedback,
        ident=ident,
        title=name,
    )
