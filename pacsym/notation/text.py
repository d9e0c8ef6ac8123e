"""Terms as text of the `.deriv` language, with no needless bracket but those of `a^(b^c)`."""

from __future__ import annotations

import re
from decimal import Decimal
from fractions import Fraction

from pacsym.notation.coercions import product_of
from pacsym.notation.spellings import (
    LONG_FORMS,
    MATRIX_OPERATORS,
    OBJECT_OPERATORS,
    SPELLINGS,
    SPELT_LIKE,
    word_for,
)
from pacsym.terms.logic import is_chain, quantifier_of, sides_of
from pacsym.terms.shapes import is_matrix, shape_of
from pacsym.terms.substitution import fresh, substitute
from pacsym.terms.term import BINDERS, ONE, RELATIONS, ZERO, Term, denoted, fraction_text, subterms, var
from pacsym.terms.types import TYPE, Type

_IFF, _IMPLIES, _OR, _AND, _NOT, _RELATION, _SUM, _PRODUCT, _SIGN, _POWER, _ATOM = range(11)
# Each operator's spelling, its level, and the loosest levels that its two sides may have.
_INFIX = {
    "implies": (" implies ", _IMPLIES, _OR, _IMPLIES),
    **{sign: (f" {sign} ", _RELATION, _SUM, _SUM) for sign in RELATIONS},
    "in": (" in ", _RELATION, _SUM, _SUM),
    "same": (" = ", _RELATION, _SUM, _SUM),
    "+": (" + ", _SUM, _SUM, _PRODUCT),
    "-": (" - ", _SUM, _SUM, _PRODUCT),
    "*": ("*", _PRODUCT, _PRODUCT, _SIGN),
    "/": ("/", _PRODUCT, _PRODUCT, _SIGN),
    "^": ("^", _POWER, _ATOM, _SIGN),
}
_INFIX |= {op: _INFIX[like] for op, like in SPELT_LIKE.items() if like in _INFIX}
_DENIALS = {"same": " != ", "in": " not in "}
_MOST_ZEROS = 6  # more are written as an exponent


def to_text(term: Term) -> str:
    """Text that reads back to the same term, given its variables and definitions.

    One that no reader builds, such as a core term or a negative `num`, reads back to one that means the same.
    """
    names = {part.name for part in subterms(term) if part.name and part.type is not TYPE}
    return _Printer(names).text(term)


class _Printer:
    def __init__(self, names: set[str]) -> None:
        self._names = names

    def text(self, term: Term, loosest: int = _IFF, last: bool = True) -> str:
        """`last` says that nothing follows, which a quantifier would swallow."""
        if quantified := quantifier_of(term):
            text = self._quantified(term, *quantified)
            return text if last else f"({text})"
        level = _level(term)
        return self._bare(term, last) if level >= loosest else f"({self._bare(term, True)})"

    def _bare(self, term: Term, last: bool) -> str:
        op, args = term.op, term.args
        if op == "times" and product_of(*args) == "row_times":  # which would be read as a number
            return f"[{self.text(Term('row_times', args))}]"
        if op in _INFIX:
            sign, _, left, right = _INFIX[op]
            if op == "same":
                args = _with_plain_zero(*args)
            if op == args[1].op == "^":
                right = _ATOM  # few people know which way a^b^c groups
            return self.text(args[0], left, False) + sign + self.text(args[1], right, last)
        match op:
            case "num":
                return _number(term.value)
            case "var":
                return term.name
            case "e" if "e" in self._names:
                return "exp(1)"
            case "pi" if "pi" in self._names:
                return "π"
            case "e" | "pi" | "oo" | "rademacher":
                return op
            case "type":
                return repr(args[0].type)
            case "not" if args[0].op in _DENIALS:
                return _DENIALS[args[0].op].join(
                    self.text(side, _SUM, False) for side in _with_plain_zero(*args[0].args)
                )
            case "neg" | "opposite":
                return "-" + self.text(args[0], _SIGN)
            case "not":
                return "not " + self.text(args[0], _NOT, last)
            case "and" | "or":
                return self._connected(term, last)
            case "given" | "mean_given" | "mean_given_event":
                return f"{word_for(op)}({self.text(args[0])} | {self.text(args[1])})"
            case "apply" if args[0].op == "var" or (args[0].op == "defined" and not args[0].args[1:]):
                return f"{self.text(args[0])}({self.text(args[1])})"
            case "singleton":
                return f"singleton({self._list((args[0], *_type_unless_that_of(*args)))})"
            case "lambda":
                names = self._list(term.bound)
                return f"{f'({names})' if term.bound[1:] else names} -> {self._list(term.inside)}"
            case "call" | "defined":
                name = term.name or args[0].name
                return f"{name}({self._list(args[1:])})" if args[1:] else name
        if op in MATRIX_OPERATORS and (text := self._of_matrices(term)):
            return text
        if op in BINDERS:
            return self._binder(term)
        if op in OBJECT_OPERATORS and args:
            roles = zip(SPELLINGS[op].usage.split(", "), args, strict=True)
            shown = [self._set(arg) if role == "H" else self.text(arg) for role, arg in roles]
            return f"{word_for(op)}({', '.join(shown)})"
        return f"{word_for(op)}({self._list(args)})"

    def _of_matrices(self, term: Term) -> str:
        """Nothing for one that is written like any other function."""
        match term.op, term.args:
            case "entry" | "matrix_entry", (A, *indices):
                whole = self.text(A, _ATOM)
                return (
                    f"{f'({whole})' if A.op in ('column', 'rows') else whole}[{self._list(tuple(indices))}]"
                )
            case "column" | "rows", entries:
                return f"[{self._list(entries)}]"
            case "one_norm" | "max_norm", (x,):
                return f"norm({self.text(x)}, {'1' if term.op == 'one_norm' else 'oo'})"
            case "length", (x,) if shape_of(x)[1] is ONE:
                return f"norm({self.text(x)})"
            case "zero", (rows, columns) if columns is ONE:
                return f"zeros({self.text(rows)})"
        if not term.bound or not SPELLINGS[term.op].usage.startswith("f"):
            return ""
        variable, body = _apart(*term.bound, *term.inside)
        if term.op in LONG_FORMS:
            function = self._bare_name(term, variable, body) or f"{self.text(body)}, {variable.name}"
        else:
            function = self._function(term, variable, body)
        parts = [function, *map(self.text, term.outside)]
        return f"{word_for(term.op)}({', '.join(parts)})"

    def _list(self, terms: tuple[Term, ...]) -> str:
        return ", ".join([self.text(term) for term in terms])

    def _set(self, term: Term) -> str:
        """Where a type may stand for the set of its members."""
        return self._members(denoted(term.args[0])) if term.op == "all" else self.text(term)

    def _members(self, type: Type) -> str:
        is_hidden = not self._names.isdisjoint(re.findall(r"[\w']+", repr(type)))
        return f"all({type})" if is_hidden else repr(type)

    def _connected(self, term: Term, last: bool) -> str:
        parts = term.args
        if not parts:
            return "0 = 0" if term.op == "and" else "0 != 0"
        if sides := sides_of(term):
            return f"{self.text(sides[0], _IMPLIES, False)} iff {self.text(sides[1], _IMPLIES, last)}"
        if term.op == "and" and is_chain(parts):
            links = [f" {link.op} {self.text(link.args[1], _SUM)}" for link in parts]
            return self.text(parts[0].args[0], _SUM) + "".join(links)
        tighter = _level(term) + 1
        texts = [self.text(part, tighter, last and n == len(parts)) for n, part in enumerate(parts, 1)]
        return f" {term.op} ".join(texts)

    def _binder(self, term: Term) -> str:
        variable, body, *more = _apart(*term.bound, *term.inside)
        if term.op == "iterate":
            step = _name_applied(body, variable) or f"{variable.name} -> {self.text(body)}"
            return f"iterate({step}, {self._list(term.outside)})"
        if term.op in ("lipschitz", "map"):
            function = self._function(term, variable, body)
            return function if term.op == "map" else f"lipschitz({function}, {self._list(term.outside)})"
        if term.op == "set":
            return f"set({self.text(body)}, {variable.name}, {self._members(variable.type)})"
        if term.op == "independent" and body.op == "indicator":
            body = body.args[0]
        outside = term.outside
        if term.op == "image":
            outside = (outside[0], *_type_unless_that_of(body, outside[1]))
        elif term.op in ("union_over", "inter_over") and outside[0].op == "range":
            outside = outside[0].args
        parts = [*map(self.text, (body, *more)), variable.name, *map(self._set, outside)]
        if term.op == "chance_given":
            parts[:2] = [" | ".join(parts[:2])]
        roles = SPELLINGS[term.op].usage.split(", ")
        if len(parts) < len(roles):
            parts.insert(roles.index("oo"), "oo")
        return f"{word_for(term.op)}({', '.join(parts)})"

    def _function(self, term: Term, variable: Term, body: Term) -> str:
        values = _type_unless_that_of(body, *term.outside) if term.op == "map" else ()
        if not values and (name := self._bare_name(term, variable, body)):
            return name
        parts = [self.text(body), variable.name, repr(variable.type), *map(self.text, values)]
        return f"map({', '.join(parts)})"

    def _bare_name(self, term: Term, variable: Term, body: Term) -> str:
        """Of a function, where the reader would make the same map of that."""
        if body.op == "call" and term.op != "map" and body.args[2:] and _ends_in(body, variable):
            return f"{body.args[0].name}({self._list(body.args[1:-1])})"
        if variable is not fresh(var("x", variable.type), *body.free - {variable}):
            return ""
        if body.op == "apply" and term.op != "map" and variable not in body.args[0].free:
            return self.text(body.args[0]) if body.args[1] is variable else ""
        if body.op == "defined":
            # A use does not tell its parameter's type, but a hidden `map` cannot have been written.
            fits = term.op != "map" or "map" in self._names
        else:
            fits = body.op == "call" and body.args[0].parameters == (variable.type,)
        return _name_applied(body, variable) if fits else ""

    def _quantified(
        self, term: Term, keyword: str, variable: Term, limits: tuple[Term, ...], body: Term
    ) -> str:
        if limits and limits[0].op == "all":  # The reader would drop this guard.
            guarded = term.inside[0] if keyword == "forall" else term.args[0].inside[0]
            return "not " * (keyword == "exists") + self._quantified(term, "forall", variable, (), guarded)
        variable, body, *ends = _apart(variable, body, *limits)
        if ends:
            return f"{keyword} {variable.name} in {'..'.join(map(self.text, ends))}: {self.text(body)}"
        return f"{keyword} {variable.name} : {variable.type}, {self.text(body)}"


def _name_applied(body: Term, variable: Term) -> str:
    """The f of f(x), or nothing."""
    is_applied = body.op in ("call", "defined") and body.args[1:] == (variable,)
    return (body.name or body.args[0].name) if is_applied else ""


def _ends_in(call: Term, variable: Term) -> bool:
    """Whether `f(t)` can stand for the function `f(t, x)` of x."""
    takes = call.args[0].parameters[-1]
    is_last = call.args[-1] is variable and all(variable not in arg.free for arg in call.args[:-1])
    return is_last and takes is variable.type and variable is fresh(var("x", takes), *call.args[:-1])


def _with_plain_zero(left: Term, right: Term) -> tuple[Term, Term]:
    """The other side tells its shape."""
    return left, ZERO if right.op == "zero" and is_matrix(left) else right


def _type_unless_that_of(value: Term, type: Term) -> tuple[Term, ...]:
    """The reader takes the value's own type when none is written."""
    return () if denoted(type) is value.type.value else (type,)


def _apart(variable: Term, *inside: Term) -> tuple[Term, ...]:
    """A bound variable and its scope, with another name if, in text, it would hide one of the same name."""
    if all(other is variable or other.name != variable.name for part in inside for other in part.free):
        return variable, *inside
    renamed = fresh(variable, *inside)
    return renamed, *[substitute(part, {variable: renamed}) for part in inside]


def _level(term: Term) -> int:
    if term.op in _INFIX:
        return _INFIX[term.op][1]
    if sides_of(term):
        return _IFF
    if term.op in ("and", "or"):
        is_relation = not term.args or (term.op == "and" and is_chain(term.args))
        return _RELATION if is_relation else _AND if term.op == "and" else _OR
    if term.op == "num":
        return _PRODUCT if _decimal_places(term.value) is None else _SIGN if term.value < 0 else _ATOM
    return {"neg": _SIGN, "opposite": _SIGN, "not": _NOT, "lambda": _IFF}.get(term.op, _ATOM)


def _decimal_places(value: Fraction) -> int | None:
    """Enough places to write the value exactly, if there are."""
    places = value.denominator.bit_length() - 1
    return None if pow(10, places, value.denominator) else places


def _number(value: Fraction) -> str:
    places = _decimal_places(value)
    if places is None:
        return fraction_text(value)
    if value < 0:
        return "-" + _number(-value)
    scaled = fraction_text(value * 10**places)
    digits = scaled.rstrip("0") or "0"
    exponent = len(scaled) - len(digits) - places
    if exponent > _MOST_ZEROS:
        return f"{digits}e{exponent}"
    if -exponent - len(digits) >= _MOST_ZEROS:
        return f"{digits[0]}.{digits[1:]}".rstrip(".") + f"e{exponent + len(digits) - 1}"
    return format(Decimal(f"{digits}e{exponent}"), "f")
