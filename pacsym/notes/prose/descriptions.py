"""What a run of adjectives and nouns says of a letter, as in "independent random variables with mean 0"."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from pacsym.notes.context.facts import NOT_CONSTANTS, Fact, FactSource, Kind
from pacsym.notes.context.letters import letters_in
from pacsym.notes.context.shapes import Subject, letters_of
from pacsym.notes.document.parts import Inline
from pacsym.notes.phrases import PROPERTY, RESULT, UNKNOWN, meanings
from pacsym.notes.prose.tagging import REFERENCE, Phrase
from pacsym.notes.syntax.layout import laid_out
from pacsym.notes.syntax.nodes import Nodes, spell
from pacsym.notes.syntax.separators import sides_of

DESCRIBING = frozenset(
    {PROPERTY, RESULT, UNKNOWN, REFERENCE, "plain", "of", "loaded", "the", "a", "any", "they", "also", "now"}
)
_COMPARING = ("at_least", "at_most", "above", "below", "between", "strictly_between", "equal", "member")
_OF_A_SELECTION = ("cardinal", "share", "event", "set")
_OF_SEVERAL = {
    "independent": (Kind.INDEPENDENCE,),
    "identical": (Kind.SAME_LAW,),
    "iid": (Kind.INDEPENDENCE, Kind.SAME_LAW),
}


def is_understood(run: Sequence[Phrase]) -> bool:
    return not any(phrase.kind in (UNKNOWN, "loaded") for phrase in run)


def restricts(phrase: Phrase) -> bool:
    return phrase.kind == PROPERTY and (phrase.name in _OF_SEVERAL or bool(meanings()[phrase.name].says))


def opens_content(run: Sequence[Phrase]) -> bool:
    """Whether it has a noun with "that", as in "the claim that"."""
    nouns = [phrase for phrase, following in pairwise(run) if following.name == "that"]
    return any(noun.kind in (UNKNOWN, "loaded") or noun.name == "event" for noun in nouns)


def picks_some(run: Sequence[Phrase]) -> bool:
    """Whether it may speak of some rounds, points or outcomes among others."""
    is_vague = run[-1].kind in (UNKNOWN, "loaded") or run[-1].name in ("drawn", "element")
    return any(phrase.name in _OF_A_SELECTION or (is_vague and phrase.kind == "the") for phrase in run)


def says_much(run: Sequence[Phrase]) -> bool:
    """Whether more than a plain noun is not understood, so that the letter may well depend on the data."""
    return sum(1 if phrase.kind == UNKNOWN else 2 * (phrase.kind == "loaded") for phrase in run) > 1


def noun_phrase(run: Sequence[Phrase]) -> Sequence[Phrase]:
    """Those of the words before a letter that describe it: none in "the square of $x$"."""
    articles = [position for position, phrase in enumerate(run) if phrase.kind in ("the", "a", "any")]
    noun = run[articles[-1] if articles else 0 :]
    return () if noun and noun[-1].kind == "of" else noun


def describe(
    author: FactSource,
    subjects: Sequence[Subject],
    run: Sequence[Phrase],
    strictly: bool,
    is_possession: bool = False,
) -> Iterator[Fact]:
    """With `strictly`, an unknown word is a doubt. After "the" it only names the letter.

    A possession, as in "has a positive slope", is described by the adjectives in place of the subject.
    """
    names = {phrase.name for phrase in run}
    sorts = {meanings()[phrase.name].sort for phrase in run if phrase.kind == PROPERTY}
    naming = is_unsure = False
    for position, phrase in enumerate(run):
        naming = phrase.kind == "the" or (naming and phrase.kind not in ("a", "any"))
        if phrase.kind != PROPERTY:
            is_unsure |= phrase.kind == "loaded" or (phrase.kind == UNKNOWN and strictly and not naming)
        elif not _is_of_subject(run, position) or (is_possession and not _is_possessed(phrase)):
            is_unsure |= not naming or phrase.name in _COMPARING or "negating" in names
        elif phrase.name != "real" or not sorts & {"random", "vector", "matrix", "function"}:
            yield from _property(author, subjects, phrase)
    if naming and any(phrase.kind == UNKNOWN for phrase in run):
        yield from (author.typed(subject, "named") for subject in subjects if subject.is_named)
    if is_unsure:
        yield author.doubt(letters_of(subjects))


def named_before(author: FactSource, subjects: Sequence[Subject], noun: Sequence[Phrase]) -> Iterator[Fact]:
    """What "the design matrix is $X$" says of `X`: its kind, and that it is no letter of custom."""
    yield from (fact for fact in describe(author, subjects, noun, False) if fact.sort in NOT_CONSTANTS)
    if not is_understood(noun):
        yield from (author.typed(subject, "named") for subject in subjects)


def _is_possessed(phrase: Phrase) -> bool:
    return meanings()[phrase.name].sort == "random" or phrase.name in (
        "member",
        "average",
        "norm_at_most",
        "unit",
        "column_rank",
    )


def _is_of_subject(run: Sequence[Phrase], position: int) -> bool:
    """Not in "a sum of positive terms", "at most $N$ elements" or "non-centred"."""
    phrase, before = run[position], run[:position]
    if before and before[-1].name == "negating":
        return False
    following = [other.kind for other in run[position + 1 : position + 2]]
    if restricts(phrase) and following == ["of"] and not _goes_on(run[position + 2 :], phrase):
        return False  # "positive on $A$"
    nouns = [n for n, other in enumerate(before) if other.kind in (UNKNOWN, "loaded", PROPERTY)]
    is_of_object = bool(nouns) and any(other.kind == "of" for other in before[nouns[0] :])
    if phrase.slots and phrase.name not in _COMPARING:
        return not (is_of_object and isinstance(phrase.items[0], Inline))  # "the gradient of an $L$-smooth"
    is_followed = following in ([UNKNOWN], ["loaded"])
    articles = [other.kind for other in before if other.kind in ("the", "a", "any")]
    has_article = bool(articles)
    if is_followed and (phrase.slots or (restricts(phrase) and articles[-1:] in ([], ["the"]))):
        return False  # "the negative log-likelihood"
    if is_of_object and not _is_possessed(phrase):
        return False
    is_kind = meanings()[phrase.name].sort in NOT_CONSTANTS and not restricts(phrase)  # "square matrices"
    return is_understood(before) or ((has_article or is_kind) and not phrase.slots)


def _goes_on(rest: Sequence[Phrase], phrase: Phrase) -> bool:
    """After a preposition, another property may follow, as in "indépendantes de variance 1"."""
    is_whole = phrase.name in ("iid", "natural", "cardinal", "even")
    return is_whole or any(other.kind == PROPERTY for other in rest[:1])


def _property(author: FactSource, subjects: Sequence[Subject], phrase: Phrase) -> Iterator[Fact]:
    meaning = meanings()[phrase.name]
    slots: list[Nodes] = []
    for slot in phrase.slots:
        # "variance $\sigma^2 > 0$" also says something of sigma.
        sides, signs = sides_of(slot.nodes)
        inside = slot.nodes[0].inside if meaning.written and slot.nodes[0].opens("(") else None
        slots.append(inside or sides[len(sides) == 3 and signs[0].text != "="] or slot.nodes)
        yield from author.stated(slot.nodes, may_define=False) if signs else ()
    if phrase.name == "average":
        yield from _average(author, subjects, slots[0])
        return
    if phrase.name == "sub_gaussian" and spell(slots[0][-1].sup or []) == "2":
        meaning = meanings()["variance_proxy"]
    for subject in subjects:
        yield from author.described(subject, meaning, slots)
    for kind in _OF_SEVERAL.get(phrase.name, ()):
        yield from author.independent(subjects, kind)


def _average(author: FactSource, subjects: Sequence[Subject], name: Nodes) -> Iterator[Fact]:
    quantifiers = subjects[0].quantifiers
    sides = sides_of(quantifiers[0].guard)[0] if quantifiers else []
    if len(subjects) == 1 and len(sides) == 3 and spell(sides[0]) == "1":
        index, count = spell(sides[1]), spell(sides[2])
        mean = rf"\frac{{1}}{{{count}}} \sum_{{{index}=1}}^{{{count}}} {spell(subjects[0].nodes)}"
        yield from author.defined(name, laid_out(mean, author.place))
    else:
        yield replace(author.doubt(letters_of(subjects) | letters_in(name)), meaning="average")
