"""The commands that the formula reader knows, in one spelling each."""

from __future__ import annotations

import re
import tomllib
from importlib.resources import files

from pacsym.notation.latex_names import GREEK
from pacsym.notation.spellings import ANGULAR_OPERATORS, SPELLINGS

TABLES = tomllib.loads(files(__package__).joinpath("commands.toml").read_text(encoding="utf-8"))


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


SYNONYMS: dict[str, str] = {
    **{other: first for first, *others in map(str.split, TABLES["synonyms"]) for other in others},
    **{letter: "\\" + name for name, letter in GREEK.items()},
}


def standard(command: str) -> str:
    return SYNONYMS.get(command, command)


COMPARISONS = {"<": "<", r"\le": "<=", "=": "=", r"\ne": "!=", ">": ">", r"\ge": ">="}
LOEWNER = words(r"\prec \preceq \succ \succeq")
DEFINING = words(":= =:")
NOT_CHECKABLE = {sign: why for why, signs in TABLES["not_checkable"].items() for sign in signs.split()}
RELATIONS = frozenset({*COMPARISONS, *LOEWNER, *DEFINING, *NOT_CHECKABLE})
ARROWS = words(r"\implies \iff \impliedby")
LINKS = RELATIONS | ARROWS
QUANTIFIERS = words(r"\forall \exists")
CONNECTIVES = words(r"\wedge \vee")
SIGNS = words(r"+ - \pm \mp")
TIMES = words(r"\cdot \times *")
DIVIDE = words(r"/ \div")
BINARY = (
    SIGNS | TIMES | DIVIDE | CONNECTIVES | words(r"\cup \cap \setminus \circ \otimes \oplus \odot \uplus")
)
PUNCTUATION = words(", . ; :")

BRACKETS = {
    **{"(": ")", "[": "]", r"\{": r"\}", r"\lvert": r"\rvert", r"\lVert": r"\rVert"},
    **{r"\lfloor": r"\rfloor", r"\lceil": r"\rceil", r"\langle": r"\rangle", r"\llbracket": r"\rrbracket"},
}
PLAIN_BRACKETS = ("(", "[", r"\{")
BARS = {"|": r"\lvert", r"\|": r"\lVert"}
SIZE = re.compile(r"\\(?:m?(left|right|middle)|[bB]igg?([lrm]?))")
GAP = r"\quad"
END_MARKS = words(r"\qed \qedsymbol \square \blacksquare \Box \checkmark □ ∎ ■")
BRACES = {r"\underbrace": "_", r"\overbrace": "^"}  # with what comes before their label
INTERTEXT = r"\intertext"
NOTES = words(r"\footnote \footnotetext \marginpar \marginnote \sidenote \thanks")
# These set their argument as running text, and change only how it looks.
TEXT_STYLES = words(
    r"""\text \textrm \textnormal \textup \textit \textbf \textsf \texttt \textsc \textsl \textmd \emph \mbox
    \hbox \underline \uline \ul \hl \textsuperscript \em \rm \bf \it \sl \sf \tt \sc \normalfont \bfseries
    \itshape \upshape \scshape \slshape \sffamily \rmfamily \ttfamily"""
)
THEOREM_DECLARATIONS: dict[str, int] = TABLES["theorem_declarations"]
NOT_TEXT = {name: count for names, count in TABLES["not_text"].items() for name in names.split()}
CITING = words(r"\eqref \ref \cref \Cref \autoref \vref \labelcref \nameref")
BOXES = {r"\fbox": 0, r"\framebox": 0, r"\makebox": 0, r"\scalebox": 1, r"\colorbox": 1, r"\resizebox": 2}
SURPLUS = "surplus"  # the detail of dots whose pattern is not looked for
SYSTEM = r"\system@"  # opens a display that is a system of relations in one brace

FONTS = words(r"\mathbb \mathbf \mathcal \mathscr \mathfrak \mathrm \mathit \mathsf \mathtt \operatorname")
FONT_SWITCHES: dict[str, str] = TABLES["font_switches"]
ACCENTS = words(r"\hat \bar \tilde \vec \dot \ddot \check \breve \underline")
ARITY = {r"\frac": 2, r"\binom": 2, r"\substack": 1, **dict.fromkeys(ACCENTS, 1)}

# The command for each function that the notation table spells with a name, and its operator.
_SPELT = {
    "\\" + name[1]: op
    for op, spelling in SPELLINGS.items()
    if (name := re.fullmatch(r"\\(?:operatorname\{)?([A-Za-z]+)\}?", spelling.latex))
}
FUNCTIONS = {**_SPELT, r"\lg": "log2", r"\sqrt": "sqrt"}
ANGULAR = frozenset(command for command, op in FUNCTIONS.items() if op in ANGULAR_OPERATORS)
# LaTeX has no command for these.
OPERATOR_NAMES = words(r"\argmin \argmax") | {c for c, op in _SPELT.items() if c != SPELLINGS[op].latex}
OTHER_FUNCTIONS = words(r"\cot \arcsin \arccos \det \dim \deg \gcd \arg").difference(FUNCTIONS)
OF_MATRICES = words("tr trace rank rang rg diag vec sp spec")  # their argument's factors do not commute
PROPERTY_WORDS = words("symmetric square convex concave stronglyconvex smooth lipschitz finite tr Tr trace")
MATRICES = words("matrix pmatrix bmatrix vmatrix smallmatrix")
EXTREMES = words(r"\max \min \sup \inf \argmin \argmax")
BIG_OPERATORS = EXTREMES | words(r"\sum \prod \lim \limsup \liminf")
BIG_CONNECTIVES = words(r"\bigcup \bigcap \bigvee \bigwedge")
INTEGRALS = words(r"\int \iint \iiint \oint")
DERIVATIVES = words(r"\partial \nabla")
# These may be written with no backslash, or as \operatorname{...}.
NAMED = words(r"\Pr \lim \ln").union(FUNCTIONS, OTHER_FUNCTIONS, EXTREMES)
OPERATOR_FONTS = (r"\mathbb", r"\mathbf", r"\mathrm", r"\mathsf")
PROBABILITY_WORDS = {
    **dict.fromkeys(("P", "Pr", "Prob", "Proba"), "Pr"),
    **dict.fromkeys(("Var", "var", "VAR"), "Var"),
    **dict.fromkeys(("Cov", "cov", "COV"), "Cov"),
    **{"E": "E", "1": "indicator"},
}
COUNTING_LETTERS = words(r"i j k l m n t \ell K M N T")
LABELS = words(r"* \star + - \dagger \circ \perp \bot \sharp \complement")
TRANSPOSES = words(r"\top \intercal")

KNOWN = (
    RELATIONS | ARROWS | QUANTIFIERS | BINARY | NAMED | BIG_OPERATORS | BIG_CONNECTIVES | INTEGRALS
    | DERIVATIVES | LABELS | TRANSPOSES | {*BRACKETS, *BRACKETS.values(), *BARS}
    | words(r"\dots \infty \neg \mid \emptyset \% \# \prime \quad \\ \over \choose \parallel \bullet")
    | END_MARKS | words(r"\vdots \ddots")
)  # fmt: skip
MEANINGFUL = frozenset(
    name for name in (*KNOWN, *SYNONYMS, *ARITY, *SYNONYMS.values()) if re.fullmatch(r"\\[A-Za-z]+", name)
)
# TeX accepts these only in a formula.
_MATHEMATICAL = {*COMPARISONS, r"\frac", r"\sum", r"\approx", r"\sqrt"}
ONLY_IN_MATH = frozenset(name for name in MEANINGFUL if standard(name) in _MATHEMATICAL)
