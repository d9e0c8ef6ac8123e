"""What the words and conditions beside a relation do to its claim."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction

from pacsym.notes.sources import vocabulary
from pacsym.terms.logic import conjuncts
from pacsym.terms.term import Term

_UNREAD = {
    r"\\exists|\b(some|certaine?|exist\w*|probabilit\w*|enough|assez|sufficiently)\b|^w\. ?(h\. ?)?p\b": (
        "it is claimed only for some values, which is not checkable"
    ),
    r"^(s\. ?t|s\. ?c|t\. ?q|subject to|sous (la |les )?contraintes?|suppose|assume|supposons)\b": (
        "it is a constraint or a supposition, and not a claim"
    ),
    r"^[?!]+$": "it is asked or required, and not claimed",
    r"^(?!.*(equality|égalité)).*\b(iff|ssi|only (if|when|for)|(also|even) (for|if|when)|même (si|pour)"
    r"|seulement (si|pour|lorsque|quand)|is equivalent|équivaut|conversely|réciproquement|vice versa)\b": (
        "the words beside it claim more than it does; write an equivalence with \\iff"
    ),
    r"^(or|ou)$": "it is one of several alternatives, which is not checkable",
    r"^(not|non|(which |this )?is (false|wrong|not true)|(ce qui |c')?est faux|false|faux)\b(?![- ]?[a-z])": (
        "the words beside it deny it, which is not checkable"
    ),
    r"\b((does|do|need|can|may|might|will) ?(not|n't) (always )?(hold|follow)|never holds|fails)\b"
    r"|\bnot (always )?(true|valid|satisfied)\b|\b(impossible|absurde?|contradiction)\b"
    r"|\b(pas|jamais) (toujours )?(vraie?|vérifiée?|valable)\b|\b(is|are|est) (false|wrong|faux|fausse)\b": (
        "the words beside it deny it, which is not checkable"
    ),
    r"^(mod|modulo|up to|plus|minus|times|moins|fois|divided by|divisé par)\b(?! (\w+ment|haut|bas)\b)": (
        "the words beside it change its value, which is not checkable"
    ),
}
_RESTRICTING = re.compile(
    rf"\\forall|({vocabulary.CONDITION_WORDS.pattern}|where|with|on(?= the|$)|unless|except|assuming"
    r"|given|otherwise|in general|en général|as long as"
    r"|où|avec|sur|sauf|sinon|tant que|à condition)\b(?! (equality|égalité))",
    re.IGNORECASE,
)
_REASON = re.compile(r"(by|par|d'après)\b(?!.*\b(for|with|pour|avec)\b)", re.IGNORECASE)

_JOINING = (
    rf"{vocabulary.LINKING_WORDS.pattern}|because|using|via|from|see|cf|due|thanks|recall|note"
    r"|holds?|is true|est vraie?|such that|in|at|puisque|parce que?|pcq|d'après|selon|voir|vu|grâce"
    r"|en|dans|tel(le)?s? que"
)
_REMARK = re.compile(rf"\W*({_JOINING})\b.*|[(\[].*|\W*", re.IGNORECASE)
_LEADS_TO_FORMULA = re.compile(rf".*\b({_JOINING})", re.IGNORECASE)
_FURTHER_CLAIM = re.compile(
    r"(and|et|so|donc|hence|thus|then|alors|but|mais)\b.*|.*(equality|égalité).*", re.IGNORECASE
)
_ALMOST_SURELY = re.compile(
    r"a\. ?[se]|p\. ?[sp]|almost (surely|everywhere)|presque (sûrement|partout)", re.IGNORECASE
)


def is_remark(words: str) -> bool:
    """Whether they are surely about the formula, and no part of it as `OPT` is of `2 OPT`."""
    return opens_remark(words) or bool(_LEADS_TO_FORMULA.fullmatch(words))


def opens_remark(words: str) -> bool:
    patterns = (_REMARK, _ALMOST_SURELY, vocabulary.SO_WORDS)
    return restricts(words) or any(pattern.fullmatch(words) for pattern in patterns)


def opens_claim(words: str) -> bool:
    """Whether a relation after them is one more claim, as against a reason or a range."""
    explains = re.search(r"\b(since|because|as|by|using|where|car|puisque|par|où)\b", words, re.IGNORECASE)
    return bool(_FURTHER_CLAIM.fullmatch(words)) and not explains


def is_reason(words: str) -> bool:
    return bool(_REASON.match(words))


def why_unread(words: str) -> str:
    if is_reason(words):
        return ""
    return next((why for pattern, why in _UNREAD.items() if re.search(pattern, words.lower())), "")


def restricts(words: str) -> bool:
    """Whether they open like `for large` or `where`, as against a reason."""
    return bool(_RESTRICTING.match(words))


def adds_condition(words: str) -> bool:
    first, _, rest = words.partition(" ")
    return first in vocabulary.AND_WORDS and bool(vocabulary.CONDITION_WORDS.fullmatch(rest))


def exclude_one_another(conditions: Iterable[Term]) -> bool:
    """`for n = 1 and n = 2` lists two cases. Assumed together, they would prove anything."""
    # An end is a value, and which side of it a strict bound lies on.
    lows: defaultdict[Term, list[tuple[Fraction, int]]] = defaultdict(list)
    highs: defaultdict[Term, list[tuple[Fraction, int]]] = defaultdict(list)
    for part in (part for condition in conditions for part in conjuncts(condition)):
        is_strict = int(part.op in ("<", ">"))
        upward = [part.args] if part.op in ("<", "<=", "=") else []
        downward = [part.args[::-1]] if part.op in (">", ">=", "=") else []
        for smaller, larger in upward + downward:
            if (value := _constant(smaller)) is not None:
                lows[larger].append((value, is_strict))
            if (value := _constant(larger)) is not None:
                highs[smaller].append((value, -is_strict))
            lows[larger - smaller].append((Fraction(0), is_strict))
            highs[smaller - larger].append((Fraction(0), -is_strict))
    return any(max(lows[subject]) > min(highs[subject]) for subject in lows.keys() & highs.keys())


def _constant(term: Term) -> Fraction | None:
    if term.op == "num":
        return term.value
    values = [_constant(part) for part in term.args] if term.op in ("neg", "/") else []
    match values:
        case [Fraction() as value]:
            return -value
        case [Fraction() as top, Fraction() as bottom] if bottom:
            return top / bottom
    return None
