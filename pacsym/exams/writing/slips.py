"""The slips that students make in a formula. Each leaves one that looks as natural as the original."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import gcd
from random import Random

from pacsym.exams.material.theorems import printed_size, visible_parts
from pacsym.exams.text import Phrasebook, Text, listed
from pacsym.terms.term import BINDERS, INFINITY, ONE, ZERO, Term, app, num

SAY = Phrasebook("slips")
_TWINS = {"floor": "ceil", "ceil": "floor", "min": "max", "max": "min", "log2": "log", "sinh": "cosh"}


@dataclass(frozen=True)
class Slip:
    old: Term
    new: Term
    cause: Text

    def made_in(self, term: Term) -> Term:
        return replaced(term, self.old, self.new)

    @property
    def description(self) -> Text:
        return SAY.instead(new=self.new, old=self.old, cause=self.cause)


def replaced(term: Term, old: Term, new: Term) -> Term:
    """Wherever `old` is printed, except among the arguments of a definition."""
    if term is old:
        return new
    if term.op == "defined":
        return term
    return term.with_args(tuple(replaced(arg, old, new) for arg in term.args))


def slips_in(term: Term, random: Random) -> list[Slip]:
    """In a random order, each with a result of its own."""
    slips = [Slip(part, new, cause) for part in _parts(term) for new, cause in _slips_at(part)]
    if not term.is_formula:
        slips += [Slip(term, new, SAY.constant) for new in _rescaled(term)]
    results = {slip.made_in(term): slip for slip in reversed(slips)}
    natural = [slip for result, slip in results.items() if result is not term and is_natural(result, term)]
    return random.sample(natural, len(natural))


def near_misses(term: Term, random: Random) -> Iterator[tuple[Term, Text]]:
    """The term after a slip or two, and what they were.

    If each wrong choice were one slip away from the key, the key would be the choice most like the others.
    """
    slips = list(_mild(slips_in(term, random), term, term))
    seen = {term, *(slip.made_in(term) for slip in slips)}
    for index, slip in enumerate(slips):
        once = slip.made_in(term)
        yield once, slip.description
        # Two slips, each alone and both at once, make four choices that look alike to the same degree.
        apart = [other for other in slips[:index] if other.old not in _parts(slip.old)]
        for others in (apart[::-1], slips_in(once, random)):
            if other := next((x for x in _mild(others, once, term) if x.made_in(once) not in seen), None):
                seen.add(twice := other.made_in(once))
                if other.old in _parts(term) and slip.new in _parts(twice):
                    yield twice, listed([slip.description, other.description])
                else:  # the second slip is made in the first
                    causes = listed(list(dict.fromkeys([slip.cause, other.cause])))
                    yield twice, Slip(term, twice, causes).description


def _mild(slips: Sequence[Slip], term: Term, original: Term) -> Iterator[Slip]:
    """Those that leave the term with most of the original, and as tidy."""
    results = ((slip, slip.made_in(term)) for slip in slips)
    least = printed_size(original) // 2
    return (slip for slip, made in results if printed_size(made) > least and is_natural(made, original))


def is_natural(changed: Term, original: Term) -> bool:
    """Whether it is as tidy as the original, and speaks of no new variable."""
    return changed.free <= original.free and _oddities(changed) <= _oddities(original)


def _parts(term: Term) -> list[Term]:
    inside = [] if term.op == "defined" else [part for arg in term.args for part in _parts(arg)]
    return list(dict.fromkeys([term, *inside]))


def _is_number(term: Term) -> bool:
    return all(part.op in ("num", "neg", "/") for part in visible_parts(term))


def _oddities(term: Term) -> int:
    return sum(map(_is_odd, visible_parts(term)))


def _is_odd(term: Term) -> bool:
    """Whether nobody would leave it written so."""
    match term.op, term.args:
        case "+" | "-", (a, b):
            same = a is b or (_is_number(a) and _is_number(b))
            return same or ZERO in (a, b) or _leading(b).op == "neg" or b.op in ("+", "-")
        case "*", (a, b):
            unit = a in (ONE, -ONE, ZERO)
            return unit or a is b or _leading(b).op in ("num", "neg") or _is_number(b)
        case "/", (a, b):
            top, bottom = _leading(_unsigned(a)), _leading(b)
            whole = top.is_integer and bottom.is_integer and top.op == bottom.op == "num"
            reducible = whole and gcd(int(top.value), int(bottom.value)) > 1
            stacked = "/" in (_unsigned(a).op, b.op)
            return a is b or b is ONE or a is ZERO or reducible or stacked or bottom.op == "neg"
        case "^", (a, b):
            return a in (ONE, ZERO) or b in (ONE, ZERO) or a.op in ("^", "sqrt") or a.op == b.op == "num"
        case "neg", (a,):
            return _leading(a).op == "neg" or a is ZERO
        case "log" | "log2" | "sqrt" | "exp" | "floor" | "ceil" | "abs", (a,):
            return a in (ONE, ZERO) or (term.op, a.op) in (("log", "e"), ("log", "exp"), ("exp", "log"))
        case op, (_, body, *_) if op in BINDERS:
            return term.args[0] not in body.free
    return False


def _leading(term: Term) -> Term:
    return _leading(term.args[0]) if term.op == "*" else term


def _negated(term: Term) -> Term:
    """With the minus where the reader puts it, on the first factor."""
    return term.with_args((_negated(term.args[0]), term.args[1])) if term.op in ("*", "/") else -term


def _unsigned(term: Term) -> Term:
    if term.op == "*":
        return _unsigned(term.args[0]) * term.args[1]
    return term.args[0] if term.op == "neg" else term


def _rescaled(term: Term) -> Iterator[Term]:
    """Twice and half of it, where no constant is there to change."""
    if term.op == "neg":
        yield from map(_negated, _rescaled(term.args[0]))
    elif term.op == "*":
        left, right = term.args
        if not _is_number(_leading(left)):
            yield next(_rescaled(left), 2 * left) * right
            yield term / 2
    elif term.op == "/":
        top, bottom = term.args
        if not _is_number(term):
            yield from [2 / bottom] if top is ONE else (t / bottom for t in _rescaled(top) if t.op != "/")
            yield from (top / doubled for doubled in _rescaled(bottom) if doubled.op != "/")
    elif term.op not in ("num", "+", "-"):
        yield from (2 * term, term / 2)


def _other_constants(constant: Term) -> Iterator[Term]:
    if constant.op == "neg":
        yield from (-other for other in _other_constants(constant.args[0]))
    elif constant.op == "num" and constant.value:
        value = constant.value
        options = [2 * value, value / 2, *([value + 1, value - 1] if value < 6 else [])]
        yield from (num(x) for x in options if x > 0 and (x.denominator == 1 or value.denominator > 1))


def _slips_at(term: Term) -> Iterator[tuple[Term, Text]]:
    if term.op in ("+", "-", "*", "/", "^", "log", "sqrt", "<", "<=", ">", ">="):
        for place, arg in enumerate(term.args):
            for other in _other_constants(arg):
                changed = term.with_args((*term.args[:place], other, *term.args[place + 1 :]))
                yield changed, SAY.exponent if (term.op, place) == ("^", 1) else SAY.constant
    if term.op in _TWINS:
        yield app(_TWINS[term.op], *term.args), SAY.mixed_up
    match term.op, term.args:
        case "+" | "-", (a, b):
            yield app("-" if term.op == "+" else "+", a, b), SAY.sign
            yield a, SAY.term_lost(part=b)
            yield (b, SAY.term_lost(part=a)) if term.op == "+" else (b - a, SAY.sign)
        case "neg", (a,):
            yield a, SAY.sign
        case "*", (a, b):
            yield a, SAY.factor_lost(part=b)
            yield (-b, SAY.factor_lost(part=a.args[0])) if a.op == "neg" else (b, SAY.factor_lost(part=a))
            if b.op == "var":
                yield a * b**2, SAY.exponent
            if b.op in ("+", "-"):
                yield app(b.op, b.args[0] * a if b.args[0] is not ONE else a, b.args[1]), SAY.bracket
        case "/", (a, b):
            yield a, SAY.divisor_lost(part=b)
            yield b if a is ONE else b / a if _unsigned(a) is a else _negated(b) / _unsigned(a), SAY.inverted
            if b.op == "var":
                yield from ((a / b**2, SAY.exponent), (a / app("sqrt", b), SAY.exponent))
        case "^", (a, b):
            yield a, SAY.exponent
            yield from ((a**scaled, SAY.exponent) for scaled in _rescaled(b))
            if a.op in ("+", "-"):
                yield app(a.op, *(part if part is ONE else part**b for part in a.args)), SAY.spread
            if a.op == "*":
                yield a.args[0] * a.args[1] ** b, SAY.bracket
        case "sqrt" | "log" | "log2" | "exp", (a,):
            yield from ((app(term.op, scaled), SAY.constant) for scaled in _rescaled(a))
            if term.op != "exp":
                yield a, SAY.root_lost if term.op == "sqrt" else SAY.log_lost
            if a.op == "+" or (a.op in ("*", "/") and term.op != "sqrt"):
                yield app(a.op, *(app(term.op, part) for part in a.args)), SAY.spread
        case "sum" | "prod", (index, body, low, high):
            if low in (ZERO, ONE):
                yield app(term.op, index, body, 1 - low.value, high), SAY.limit
            if high is not INFINITY and high.op == "var":
                yield from ((app(term.op, index, body, low, end), SAY.limit) for end in (high - 1, high + 1))
