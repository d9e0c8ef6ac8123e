"""Terms as LaTeX, for amsmath and amssymb. The LaTeX reader reads it back to the same term."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction

from pacsym.notation.latex_names import name_to_latex, quantity_source, verbatim_name
from pacsym.notation.spellings import SPELLINGS
from pacsym.terms.logic import range_of
from pacsym.terms.term import BINDERS, INFINITY, RELATIONS, Term, fraction_text, subterms
from pacsym.terms.types import INT

RELATION_SIGNS = {"<": "<", "<=": r"\le", "=": "=", "!=": r"\ne", ">": ">", ">=": r"\ge"}

# How tightly a piece of output holds together.
_QUANTIFIED, _IMPLIES, _OR, _AND, _NOT, _RELATION, _SUM, _SIGNED, _PRODUCT, _FACTOR, _ATOM = range(11)
_Piece = tuple[str, int]

_FUNCTIONS = {op: spelling.latex for op, spelling in SPELLINGS.items() if spelling.latex}
_FENCES = {"abs": (r"\lvert", r"\rvert"), "floor": (r"\lfloor", r"\rfloor"), "ceil": (r"\lceil", r"\rceil")}
_SERIES = {"sum": r"\sum", "prod": r"\prod", "series": r"\sum"}
_EXTREMES = {"maximum": r"\max", "minimum": r"\min", "argmin": r"\operatorname*{argmin}"}
_OPEN_ENDED = frozenset({*_SERIES, *_EXTREMES, "limit"})
_TALL = re.compile(r"\\(frac|binom|sum|prod|int|left)(?![a-zA-Z])")


def to_latex(term: Term, among: Iterable[Term] = ()) -> str:
    """The term in math mode. Its variables are spelt apart from each other and from those of `among`."""
    return _Printer([term, *among]).text(term)


def _fenced(text: str, opening: str = "(", closing: str = ")") -> str:
    if _TALL.search(text):
        return rf"\left{opening} {text} \right{closing}"
    return f"{opening} {text} {closing}" if len(opening) > 2 else opening + text + closing


def _number(value: Fraction) -> _Piece:
    if value < 0:
        return "-" + _number(-value)[0], _SIGNED
    if value.denominator == 1:
        return fraction_text(value), _ATOM
    for places in range(1, min(value.denominator.bit_length(), 40) + 1):
        if 10**places % value.denominator == 0:
            digits = fraction_text(value * 10**places).zfill(places + 1)
            return f"{digits[:-places]}.{digits[-places:]}", _ATOM
    return rf"\frac{{{fraction_text(value.numerator)}}}{{{fraction_text(value.denominator)}}}", _FACTOR


def _ends_open(term: Term) -> bool:
    """Whether a factor written after the term would fall inside one of its operators."""
    while term.op in ("*", "neg"):
        term = term.args[-1]
    return term.op in _OPEN_ENDED


class _Printer:
    def __init__(self, terms: Sequence[Term]) -> None:
        parts = list(subterms(*terms))
        parts += subterms(*[shown for part in parts if part.op == "defined" for shown in part.args[1:]])
        names = {part.name for part in parts if part.name} | {p.op for p in parts if p.op in ("e", "pi")}
        self.spellings = Counter(map(name_to_latex, names))
        self.free_names = {variable.name for term in terms for variable in term.free}

    def name(self, name: str) -> str:
        spelling = name_to_latex(name)
        shared = self.spellings[spelling] > 1 and quantity_source(name) is None
        return verbatim_name(name) if shared else spelling

    def text(self, term: Term, level: int = _QUANTIFIED) -> str:
        text, own = self.formula(term) or self.arithmetic(term) or self.binder(term) or self.applied(term)
        return text if own >= level else _fenced(text)

    def listed(self, terms: Iterable[Term]) -> str:
        return _fenced(", ".join(self.text(term) for term in terms))

    def formula(self, term: Term) -> _Piece | None:
        match term.op, term.args:
            case op, (left, right) if op in RELATIONS:
                return f"{self.text(left, _SUM)} {RELATION_SIGNS[op]} {self.text(right, _SUM)}", _RELATION
            case "and" | "or", ():
                return (r"\top" if term.op == "and" else r"\bot"), _ATOM
            case "and", (first, *others) if others and _is_chain(term.args):
                links = [f"{RELATION_SIGNS[link.op]} {self.text(link.args[1], _SUM)}" for link in others]
                return " ".join([self.text(first), *links]), _RELATION
            case "and", parts:
                return r" \wedge ".join(self.text(part, _NOT) for part in parts), _AND
            case "or", parts:
                return r" \vee ".join(self.text(part, _AND) for part in parts), _OR
            case "implies", (premise, consequence):
                return rf"{self.text(premise, _OR)} \implies {self.text(consequence, _OR)}", _IMPLIES
            case "forall", _:
                prefix, body = self.quantifier(term)
                return rf"\forall {prefix} : {self.text(body)}", _QUANTIFIED
            case "not", (inner,):
                if inner.op == "forall":
                    prefix, body = self.quantifier(inner)
                    if body.op == "not":
                        return rf"\exists {prefix} : {self.text(body.args[0])}", _QUANTIFIED
                return rf"\neg {self.text(inner, _ATOM)}", _NOT
        return None

    def quantifier(self, term: Term) -> tuple[str, Term]:
        variable = self.text(term.args[0])
        if ranged := range_of(term):
            low, high, body = ranged
            end = "" if high is INFINITY else f", {self.text(high)}"
            return rf"{variable} \in \{{{self.text(low)}, \dots{end}\}}", body
        return rf"{variable} \in \mathbb{{{'Z' if term.args[0].is_integer else 'R'}}}", term.args[1]

    def arithmetic(self, term: Term) -> _Piece | None:
        match term.op, term.args:
            case "num", _:
                return _number(term.value)
            case "e" | "pi" | "oo", _:
                return {"e": "e", "pi": r"\pi", "oo": r"\infty"}[term.op], _ATOM
            case "+" | "-", (left, right):
                return f"{self.text(left, _SUM)} {term.op} {self.text(right, _PRODUCT)}", _SUM
            case "neg", (inner,):
                return "-" + self.text(inner, _FACTOR), _SIGNED
            case "*", (left, right):
                return self.product(left, right)
            case "/", (top, bottom):
                return rf"\frac{{{self.text(top)}}}{{{self.text(bottom)}}}", _FACTOR
            case "^", (base, exponent):
                raised = self.text(exponent)
                return f"{self.base(base)}^{{{raised}}}", _FACTOR
            case "factorial", (inner,):
                return self.base(inner) + "!", _FACTOR
            case "sqrt", (inner,):
                return rf"\sqrt{{{self.text(inner)}}}", _FACTOR
            case "binomial", (top, bottom):
                return rf"\binom{{{self.text(top)}}}{{{self.text(bottom)}}}", _ATOM
            case op, (inner,) if op in _FENCES:
                return _fenced(self.text(inner), *_FENCES[op]), _ATOM
        return None

    def base(self, term: Term) -> str:
        text = self.text(term, _ATOM)
        return _fenced(text) if re.search(r"\^\{[^{}]*\}$", text) else text

    def product(self, left: Term, right: Term) -> _Piece:
        first = _fenced(self.text(left)) if _ends_open(left) else self.text(left, _SIGNED)
        second = self.text(right, _FACTOR)
        if second.startswith(("(", r"\left(")):
            # After a letter, a bracket could be read as its argument.
            touching = first[-1].isdigit()
        else:
            touching = not second[0].isdigit() and not (first[-1].isdigit() and second.startswith(r"\frac"))
        return first + (" " if touching else r" \cdot ") + second, _SIGNED if first[0] == "-" else _PRODUCT

    def binder(self, term: Term) -> _Piece | None:
        if term.op not in _OPEN_ENDED and term.op not in ("integral", "tail_integral", "iterate"):
            return None
        bound, body, *limits = term.args
        variable = self.text(bound)
        low, high = [*map(self.text, limits), r"\infty", r"\infty"][:2]
        if term.op == "iterate":
            if body.op in ("call", "defined") and body.args[1:] == (bound,):
                function = self.name(body.name or body.args[0].name)
            else:
                function = _fenced(rf"{variable} \mapsto {self.text(body)}")
            return f"{function}^{{({low})}}{_fenced(high)}", _FACTOR
        # One product after another would seem to stand beside it, and not inside.
        seems_beside = term.op in _OPEN_ENDED - {"sum", "series"} and any(
            part.op == "*" and _ends_open(part) for part in subterms(body)
        )
        inside = self.text(body, _ATOM if seems_beside else _PRODUCT)
        if term.op not in _OPEN_ENDED:
            return rf"\int_{{{low}}}^{{{high}}} {inside} \,\mathrm{{d}}{variable}", _FACTOR
        if term.op in _SERIES:
            head = f"{_SERIES[term.op]}_{{{variable} = {low}}}^{{{high}}}"
        elif term.op in _EXTREMES:
            head = rf"{_EXTREMES[term.op]}_{{{variable} = {low}, \dots, {high}}}"
        else:
            head = rf"\lim_{{{variable} \to \infty}}"
        # A later term that holds a variable of the same name would seem to be part of the body.
        return (_fenced(f"{head} {inside}") if bound.name in self.free_names else f"{head} {inside}"), _FACTOR

    def applied(self, term: Term) -> _Piece:
        match term.op, term.args:
            case "var", _:
                return self.named(term.name, ())
            case "defined", (_, *shown):
                return self.named(term.name, shown)
            case "call", (function, *arguments):
                name = self.name(function.name)
                if set(function.parameters) == {INT} and not re.search(r"[_^#]", name):
                    return f"{name}_{{{', '.join(map(self.text, arguments))}}}", _ATOM
                return self.named(function.name, arguments)
            case "logb", (inner, base):
                return rf"\log_{{{self.text(base)}}}{self.listed([inner])}", _FACTOR
            case "Pr", (event,):
                return rf"\Pr{self.listed([event])}", _ATOM
            case "given", (event, condition):
                return r"\Pr" + _fenced(rf"{self.text(event)} \mid {self.text(condition)}"), _ATOM
            case "E", (inner,):
                return r"\mathbb{E}" + _fenced(self.text(inner), "[", "]"), _FACTOR
            case "indicator", (event,):
                return r"\mathbf{1}" + _fenced(self.text(event), "[", "]"), _ATOM
            case op, arguments if op in _FUNCTIONS:
                return _FUNCTIONS[op] + self.listed(arguments), _FACTOR
        arguments = list(term.args)
        if term.op in BINDERS:  # in the order of the language: the body, then its variable
            arguments.insert(len(term.inside), arguments.pop(0))
        operator = term.op.replace("_", r"\_")
        return rf"\operatorname{{{operator}}}{self.listed(arguments)}", _ATOM

    def named(self, name: str, arguments: Sequence[Term]) -> _Piece:
        source = quantity_source(name)
        if source is None:
            return self.name(name) + (self.listed(arguments) if arguments else ""), _ATOM
        if "#" in source:
            shown = {f"#{n}": self.text(argument, _ATOM) for n, argument in enumerate(arguments, 1)}
            source = re.sub(r"#[0-9]+", lambda mark: "{" + shown.get(mark[0], r"\bullet") + "}", source)
        elif arguments:
            source += self.listed(arguments)
        return source, _ATOM if _is_closed(source) else _SUM


def _is_chain(links: Sequence[Term]) -> bool:
    return all(link.op in RELATIONS for link in links) and all(
        one.args[1] is following.args[0] for one, following in zip(links, links[1:], strict=False)
    )


def _is_closed(source: str) -> bool:
    """Whether a quantity's LaTeX is one symbol, one bracket or one call, and so needs no bracket."""
    count = 1
    while count:
        source, count = re.subn(r"\\\{[^{}()\[\]]*\\\}|\([^{}()\[\]]*\)|\[[^{}()\[\]]*\]", "◊", source)
        source, braces = re.subn(r"(?<!\\)\{[^{}]*(?<!\\)\}", "□", source)
        count += braces
    source = re.sub(r"\\l([vV])ert[^|]*?\\r\1ert", "◊", source)
    return bool(re.fullmatch(r"(?!\\(sum|prod|int))(\\?[a-zA-Z]+|◊)□*'*(_□)?(\^□)? ?◊?", source))
