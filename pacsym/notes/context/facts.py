"""What the text says about its letters, still as syntax. `steps` makes terms of it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, IntEnum, auto

from pacsym.errors import Place
from pacsym.notes.arrays.guesses import is_capital_name
from pacsym.notes.context import shapes
from pacsym.notes.context.letters import FAMILY, Letters, is_indexed, is_symbol, letter_of, letters_in
from pacsym.notes.context.shapes import Quantifier, Subject, keys_of, letters_of, subjects_of
from pacsym.notes.context.spaces import Space, space_of
from pacsym.notes.formulas.abbreviations import parameters_of
from pacsym.notes.formulas.dots import DOTS
from pacsym.notes.formulas.laws import is_law
from pacsym.notes.formulas.names import arguments_of, has_label
from pacsym.notes.formulas.ranges import is_optimiser
from pacsym.notes.phrases import Meaning, laws, meanings
from pacsym.notes.sources import vocabulary
from pacsym.notes.syntax.layout import IID, laid_out
from pacsym.notes.syntax.nodes import Node, Nodes, bracketed, names_in, spell, walk
from pacsym.notes.syntax.separators import has, sides_of, split
from pacsym.notes.syntax.symbols import stem_of

NOT_CONSTANTS = ("vector", "matrix", "set", "foreign", "operator", "unordered", "random", "function")
_WARNINGS = (*NOT_CONSTANTS, "named", "described", "family", "sample")
_POINTS = (r"\xi", r"\zeta", r"\upsilon")  # stand for any arguments of a function
# The guards that leave out no member of a family: `1 \le i \le n`, `i = 1, \dots, n`, `k \ge 1`, `i \in [n]`.
_EVERY_INDEX = re.compile(
    r"[01] \\le \S+( \\le [a-zA-Z])?"
    r"|\S+ (\\ge [01]|> 0|\\in (\[.\]|\\mathbb\{[NZ]\}\S*)|(= |\\in \\\{)[01], .*dots.*)"
)


class Kind(Enum):
    INTRODUCTION = auto()  # "let x": the letter is arbitrary, and hides any older x
    TYPE = auto()
    HYPOTHESIS = auto()
    DEFINITION = auto()  # an abbreviation: `head` stands for `nodes`
    INDEPENDENCE = auto()
    SAME_LAW = auto()
    CUSTOM = auto()  # a hypothesis that goes without saying
    ASSERTION = auto()  # stated in passing, with no proof
    PRESUMPTION = auto()  # perhaps meant: a counterexample must meet it, and no proof may use it
    DOUBT = auto()  # not understood. With no subject, it bears on every letter


class Lasts(IntEnum):
    CLAUSE = auto()
    SENTENCE = auto()  # and the next, if that starts with "then"
    PARAGRAPH = auto()
    CASE = auto()  # once a display has had it, to the end of the paragraph or to the next condition
    SUPPOSITION = auto()  # to the end of its part, or to the next case
    PART = auto()
    DOCUMENT = auto()


@dataclass(frozen=True, eq=False)
class Fact:
    kind: Kind
    place: Place
    text: str
    subjects: Letters
    letters: Letters = frozenset()  # all that it mentions
    nodes: Nodes = ()
    head: Nodes = ()
    quantifiers: tuple[Quantifier, ...] = ()
    sort: str = ""
    sizes: tuple[str, ...] = ()  # of a vector or a matrix; or the domain of a function
    meaning: str = ""  # the property that it comes from
    lasts: Lasts = Lasts.PART
    defines: bool = False  # a hypothesis such as a recurrence, which is a definition to the reader

    @property
    def written_letters(self) -> Letters:
        return letters_in([*self.head, *self.nodes])

    def as_doubt(self) -> Fact:
        return replace(self, kind=Kind.DOUBT, subjects=self.subjects | self.letters)

    def unsure(self) -> Fact:
        """A doubt; but what names a letter, or warns that it is no constant, still stands."""
        stands = self.kind is Kind.INTRODUCTION or self.sort in _WARNINGS
        return self if stands else self.as_doubt()

    def as_claim(self) -> Fact:
        """The fact, where the author asserts it. A step may follow from it, but is not proved by it."""
        return self.weakened(Kind.ASSERTION)

    def weakened(self, kind: Kind) -> Fact:
        """The fact, where the text does not grant it."""
        if self.kind is Kind.DEFINITION:
            nodes = [*self.head, Node("symbol", "=", self.head[0].token), *self.nodes]
            equation = replace(self, kind=kind, nodes=nodes, head=())
            return replace(equation, subjects=self.letters, letters=letters_in(nodes))
        if self.kind in (Kind.INDEPENDENCE, Kind.SAME_LAW):
            return self.as_doubt()
        return replace(self, kind=kind) if self.kind in (Kind.HYPOTHESIS, Kind.ASSERTION) else self


def quantified(fact: Fact, quantifiers: Sequence[Quantifier]) -> Fact:
    """The fact, for every value of those letters that it holds."""
    keys = keys_of(quantifiers)
    if not keys or not keys & fact.written_letters or fact.kind in (Kind.DOUBT, Kind.TYPE):
        return fact
    guards = [node for quantifier in quantifiers for node in quantifier.guard]
    if fact.kind is Kind.DEFINITION:
        is_index = keys <= letters_in(fact.head[0].sub or [])
        is_whole = is_index and all(_EVERY_INDEX.fullmatch(spell(q.guard)) for q in quantifiers if q.guard)
        if is_whole or not guards or (guards[-2].sign == r"\in" and guards[-1].kind == "word"):
            return fact
        # A definition that holds only for some arguments is no abbreviation.
        fact = replace(fact.weakened(Kind.HYPOTHESIS), defines=True, subjects=fact.subjects)
    subjects, letters = fact.subjects - keys, (fact.letters | letters_in(guards)) - keys
    return replace(fact, quantifiers=(*quantifiers, *fact.quantifiers), subjects=subjects, letters=letters)


@dataclass(frozen=True)
class FactSource:
    """Makes the facts that one phrase or formula states."""

    place: Place
    text: str

    def fact(self, kind: Kind, subjects: Letters, nodes: Nodes = ()) -> Fact:
        return Fact(kind, self.place, self.text, subjects, subjects | letters_in(nodes), nodes)

    def doubt(self, letters: Letters = frozenset(), lasts: Lasts = Lasts.PART) -> Fact:
        return Fact(Kind.DOUBT, self.place, self.text, letters, letters, lasts=lasts)

    def typed(self, subject: Subject, sort: str, sizes: tuple[str, ...] = ()) -> Fact:
        letters, nodes = subject.letters, subject.nodes[:1]
        return Fact(
            Kind.TYPE, self.place, self.text, letters, letters, nodes, (), subject.quantifiers, sort, sizes
        )

    def about(self, subject: Subject, kind: Kind, nodes: Nodes) -> Fact:
        """For a family, it is not about the index or the count."""
        bound = keys_of(subject.quantifiers)
        guards = [node for quantifier in subject.quantifiers for node in quantifier.guard]
        bound |= {r"\zeta"} if has(nodes, (r"\forall", r"\argmin", r"\argmax")) else set()
        subjects = letters_in(nodes) - bound
        letters = letters_in([*nodes, *guards]) - bound if guards else subjects
        return Fact(kind, self.place, self.text, subjects, letters, nodes, quantifiers=subject.quantifiers)

    def described(self, subject: Subject, meaning: Meaning, slots: Sequence[Nodes] = ()) -> Iterator[Fact]:
        if meaning.sort and (subject.is_named or (meaning.sort == "random" and len(subject.letters) == 1)):
            sizes = split(slots[0], (r"\times",))[0] if meaning.name in ("matrix", "vector") and slots else []
            yield self.typed(subject, meaning.sort, tuple(map(spell, sizes)))
        if meaning.partial or (meaning.sort in ("int", "count") and not subject.is_named):
            yield self.doubt(subject.letters)
        values = [subject.nodes, *slots]
        kinds = (Kind.HYPOTHESIS, Kind.CUSTOM, Kind.PRESUMPTION)
        for kind, templates in zip(kinds, (meaning.says, meaning.custom, meaning.presumes), strict=True):
            for template in templates:
                if max(map(int, re.findall(r"#(\d)", template))) >= len(values):
                    yield self.doubt(subject.letters)
                    continue
                nodes = laid_out(_filled(template, values), self.place)
                is_about_it = "#0" in template or letters_in(nodes) & keys_of(subject.quantifiers)
                about = subject if is_about_it else Subject(nodes)
                for fact in self._restated(about, kind, nodes):
                    yield replace(fact, meaning=meaning.name)

    def _restated(self, subject: Subject, kind: Kind, nodes: Nodes) -> Iterator[Fact]:
        sides, signs = split(nodes, (r"\in",))
        if len(signs) == 1 and kind is Kind.HYPOTHESIS and not has(nodes, vocabulary.QUANTIFIERS):
            yield from self._member(replace(subject, nodes=sides[0]), signs[0], sides[1])
        elif letters_in(nodes):
            yield self.about(subject, kind, nodes)

    def stated(self, nodes: Nodes, may_define: bool) -> Iterator[Fact]:
        """What a formula says, if it is granted."""
        sides, signs = sides_of(nodes)
        shape = [sign.text for sign in signs]
        if shapes.is_map(nodes):
            yield from self._map(nodes)
        elif not signs or not all(sides) or has(nodes, vocabulary.QUANTIFIERS | vocabulary.ARROWS):
            yield self.fact(Kind.HYPOTHESIS, letters_in(nodes), nodes)
        elif shape == ["=:"]:
            yield from self.defined(sides[1], sides[0])
        elif shape[0] == ":=" or (may_define and shape[0] in ("=", r"\equiv") and not has(sides[1], DOTS)):
            yield from self.defined(sides[0], sides[1])
            if len(signs) > 1:
                rest = nodes[len(sides[0]) + 1 :]
                yield from (fact.weakened(Kind.ASSERTION) for fact in self.stated(rest, False))
        elif shape == [r"\in"]:
            for subject in subjects_of(sides[0]):
                yield from self._member(subject, signs[0], sides[1])
        elif shape == [r"\sim"]:
            for subject in subjects_of(sides[0]):
                yield from self._law(subject, signs[0], sides[1])
            for kind in (Kind.INDEPENDENCE, Kind.SAME_LAW) if signs[0].detail == IID else ():
                yield from self.independent(subjects_of(sides[0]), kind)
        elif shape in ([r"\subset"], [r"\subseteq"]):
            yield from (self.typed(s, "set") for s in subjects_of(sides[0]) if s.is_named)
            yield self.doubt(letters_in(sides[0]))
        elif len(signs) == 1 and (family := shapes.listed_family(sides[0])):
            yield self.about(family, Kind.HYPOTHESIS, [*family.nodes, signs[0], *sides[1]])
        else:
            if shape == ["="] and has(sides[1], DOTS):
                yield from self._listed(sides[0], sides[1])
            if any(has(side, (",",)) for side in sides[1:-1]):  # `0 < x, y < 1` may bound both letters
                yield self.doubt(letters_in(nodes))
            yield self.fact(Kind.HYPOTHESIS, letters_in(nodes), nodes)

    def defined(self, head: Nodes, body: Nodes) -> Iterator[Fact]:
        equation = [*head, Node("symbol", "=", head[0].token), *body]
        letters = letters_in(equation)
        if head[0].is_name and head[0].sup and not has_label(head[0]) and shapes.is_recurrence(head, body):
            iterates = [node for node in walk(equation) if node.is_name and letters_in(node.sup or [])]
            yield from (self.typed(Subject([node.without_sup()]), "iterate") for node in iterates)
        number = spell(head[0].sub or []) if len(head) == 1 else ""
        may_be_member = number in ("0", "1") or (number.isdigit() and not letters_in(body))
        if (
            not shapes.is_head(head)
            or shapes.is_recurrence(head, body)
            or may_be_member
            or is_optimiser(body)
        ):
            subjects = letters_in([replace(head[0], sup=None)]) - letters_in(head[0].sub or [])
            subjects = subjects if head[0].is_name and subjects and not head[0].is_operator else letters
            fact = replace(self.fact(Kind.HYPOTHESIS, subjects, equation), defines=True)
            # A recurrence holds at every index, whatever that letter stands for later.
            index = letters_in(head[0].sub or []) if shapes.is_recurrence(head, body) else frozenset()
            yield replace(fact, letters=fact.letters - index)
        elif letter_of(head[0]) in letters_in(body):  # an update, such as x := x + 1
            yield self.fact(Kind.INTRODUCTION, letters_in(head[:1]))
            yield self.doubt(letters_in(head[:1]))
        else:
            yield from self._listed(head, body)
            name = frozenset([letter_of(head[0])])
            letters = letters.difference(parameters_of(head, body)) | name
            yield Fact(Kind.DEFINITION, self.place, self.text, name, letters, body, head)

    def _listed(self, name: Nodes, members: Nodes) -> Iterator[Fact]:
        if family := shapes.listed_family(members):
            yield self.typed(family, "family")
            low, _, *high = map(spell, sides_of(family.quantifiers[0].guard)[0])
            if is_symbol(name):
                # The data `y = \{y_1, \dots, y_n\}` are a vector.
                is_set = members[0].opens(r"\{") and stem_of(name[0]) != stem_of(family.nodes[0]).lower()
                yield replace(self.typed(Subject(name), "set" if is_set else "vector"), text="")
            if is_symbol(name) and low == "1" and high:
                sample = self.typed(Subject(name), "sample", (stem_of(family.nodes[0]), high[0]))
                yield replace(sample, letters=sample.letters | family.letters)

    def _map(self, nodes: Nodes) -> Iterator[Fact]:
        subject, (source, target, *_) = Subject(nodes[:1]), split(nodes[2:], (r"\to",))[0]
        is_real = spell(target) == r"\mathbb{R}"
        domain = (spell(source),) if is_symbol(source) else ()
        if spell(source) == r"\Omega" and is_real and not nodes[0].text.islower():
            yield self.typed(subject, "random")
            return
        yield self.typed(subject, "function", domain)
        if len(target) == 1 and target[0].opens("[", "(", "]", r"\{") and target[0].is_bare:
            points = laid_out(
                ", ".join(_POINTS[: 1 + sum(node.sign == r"\times" for node in source)]), self.place
            )
            value = Subject(
                [nodes[0], bracketed(points, nodes[0].token)], tuple(map(Quantifier, points[::2]))
            )
            yield self.about(
                value, Kind.HYPOTHESIS, [*value.nodes, Node("symbol", r"\in", nodes[0].token), *target]
            )
        elif not is_real:
            space = space_of(target) if target else Space("foreign")
            yield from [self.typed(subject, space.sort, space.sizes)] * (space.sort in ("vector", "matrix"))
            yield self.doubt(subject.letters)

    def _member(self, subject: Subject, sign: Node, where: Nodes) -> Iterator[Fact]:
        if not where:
            yield self.doubt(subject.letters)
            return
        if is_optimiser(where):
            yield self.about(subject, Kind.HYPOTHESIS, [*subject.nodes, sign, *where])
            return
        sort, sizes, is_whole = space_of(where)
        if subject.is_named:
            yield self.typed(subject, sort, sizes)
        if not is_whole and not is_symbol(where):
            yield self.doubt(subject.letters)
        elif spell(where) != r"\mathbb{R}" and not sizes:
            nodes = [*subject.nodes, sign, *where]
            if sort == "int" and where[0].opens("["):
                nodes = laid_out(rf"1 \le {spell(subject.nodes)} \le {spell(where[0].inside)}", self.place)
            yield self.about(subject, Kind.HYPOTHESIS, nodes)

    def _law(self, subject: Subject, sign: Node, law: Nodes) -> Iterator[Fact]:
        group = law[-1] if law[-1].opens("(", "[") and len(law) > 1 else None
        written = "".join(node.text for node in law[: -1 if group else None] if node.is_bare)
        meaning = laws().get(written.lower())
        slots = arguments_of(group) if group else []
        # The normal law of a vector has a matrix for its variance.
        texts = [node.text for slot in slots for node in walk(slot)]
        is_scalar = not any(text[:1].isupper() or text == r"\Sigma" for text in texts)
        # Some write the standard deviation in place of the variance.
        is_scalar &= len(slots) != 2 or not re.fullmatch(r"\\sigma(_\S+)?", spell(slots[1]).replace("^", " "))
        is_plain = meaning and sign.is_bare and not has(group.inside if group else [], (r"\mid", ";"))
        if is_law(law) and not subject.quantifiers:
            yield replace(
                self.about(subject, Kind.HYPOTHESIS, [*subject.nodes, sign, *law]), subjects=subject.letters
            )
        if meaning and is_scalar and is_plain:
            yield from self.described(subject, meaning, slots)
        elif (
            meaning
            and is_plain
            and meaning.name == "normal"
            and len(slots) == 2
            and (matrix := _scaled_matrix(slots[1]))
        ):
            yield from self.described(subject, meanings()["multinormal"], slots)
            yield from self.described(Subject([matrix]), meanings()["symmetric"])
        else:
            yield from [self.typed(subject, "random")] if subject.is_named else []
            yield self.doubt(subject.letters | letters_in(law[1:]))

    def independent(self, subjects: Sequence[Subject], kind: Kind) -> Iterator[Fact]:
        letters = letters_of(subjects)
        nodes = [node for subject in subjects for node in subject.nodes]
        is_family = len(subjects) == 1 and all(letter.endswith(FAMILY) for letter in letters)
        are_letters = len(subjects) > 1 and not any(s.quantifiers or is_indexed(s.nodes[0]) for s in subjects)
        if len(nodes) == len(subjects) and (is_family or (are_letters and kind is Kind.INDEPENDENCE)):
            fact = self.about(subjects[0], kind, nodes)
            yield replace(fact, subjects=letters, meaning="independent")
        else:
            yield replace(self.doubt(letters), meaning="independent")


def _scaled_matrix(nodes: Nodes) -> Node | None:
    """The `V` of `\\sigma^2 V` or of `V^{-1}`."""
    capitals = [node for node in names_in(nodes) if is_capital_name(spell([node]))]
    is_last = (
        capitals == [*nodes[-1:]]
        and spell(nodes[-1].sup or []) in ("", "-1")
        and not has(nodes, vocabulary.SIGNS)
    )
    return nodes[-1].without_sup() if is_last else None


def _filled(template: str, values: Sequence[Nodes]) -> str:
    def value(slot: re.Match[str]) -> str:
        nodes, is_power = values[int(slot[1])], bool(slot[2])
        needs_brackets = is_power and (len(nodes) > 1 or nodes[0].sup is not None)
        return (f"({spell(nodes)})" if needs_brackets else spell(nodes)) + slot[2]

    return re.sub(r"#(\d)(\^?)", value, template)
