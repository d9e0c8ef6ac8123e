"""Terms and certificates as JSON values. docs/certificates.md gives the format."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeVar

from pacsym.kernel.proof import Proof, Rejected, require
from pacsym.terms.core import meaning
from pacsym.terms.term import Term, fraction_text, num, var
from pacsym.terms.types import IllTyped, Type

# A table shares its subterms, so a few rows could spell a term of astronomic size.
MAX_STORED_SIZE = 2_000_000
MAX_STORED_DEPTH = 1_500
_FRACTION = re.compile(r"-?[0-9]{1,100000}(/[1-9][0-9]{0,99999})?")
_Item = TypeVar("_Item")


class _Table:
    def __init__(self) -> None:
        self.rows: list[list[Any]] = []
        self._numbers: dict[Term, int] = {}

    def number(self, term: Term) -> int:
        if term not in self._numbers:
            if term.op == "num":
                row: list[Any] = ["num", fraction_text(term.value)]
                require(bool(_FRACTION.fullmatch(row[1])), "a number is too long for a certificate")
            elif term.op == "var":
                row = ["var", term.name, self._type(term.type)]
            else:
                args = (meaning(term), *term.args[1:]) if term.op == "defined" else term.args
                row = [term.op, [self.number(arg) for arg in args], *([term.name] if term.name else [])]
            self._numbers[term] = len(self.rows)
            self.rows.append(row)
        return self._numbers[term]

    def _type(self, type: Type) -> Any:
        if not type.parts and not type.sizes:
            return type.name
        return [type.name, list(map(self._type, type.parts)), list(map(self.number, type.sizes))]


def dump_terms(terms: Iterable[Term]) -> dict[str, Any]:
    table = _Table()
    return {"roots": [table.number(term) for term in terms], "terms": table.rows}


def dump_proof(proof: Proof) -> dict[str, Any]:
    table, rows = _Table(), []
    numbers: dict[Proof, int] = {}
    for step in proof.inferences():
        numbers[step] = len(numbers)
        premises, terms = [numbers[p] for p in step.premises], [table.number(term) for term in step.terms]
        rows.append([step.rule, table.number(step.conclusion), premises, terms, step.name])
    return {"terms": table.rows, "inferences": rows}


def _pick(earlier: Sequence[_Item], numbers: list[Any]) -> tuple[_Item, ...]:
    picked, count = [], len(earlier)
    for number in numbers:
        if type(number) is not int or not 0 <= number < count:
            raise Rejected("a row refers to no earlier row")
        picked.append(earlier[number])
    return tuple(picked)


def _type(value: Any, earlier: list[Term]) -> Type:
    match value:
        case str(name):
            return Type(name)
        case [str(name), list(parts), list(sizes)]:
            return Type(name, tuple(_type(part, earlier) for part in parts), _pick(earlier, sizes))
    raise Rejected(f"the type of term {len(earlier)} is malformed")


def _term(row: Any, earlier: list[Term]) -> Term:
    match row:
        case [op, args] if type(args) is list and type(op) is str and op not in ("num", "var"):
            return Term(op, _pick(earlier, args))
        case ["num", str(text)] if _FRACTION.fullmatch(text):
            return _number(text)
        case ["var", str(name), declared]:
            return var(name, _type(declared, earlier))
        case ["defined", [_, *_] as args, str(name)]:
            return Term("defined", _pick(earlier, args), name=name)
    raise Rejected(f"term {len(earlier)} is malformed")


@lru_cache(maxsize=500)
def _number(text: str) -> Term:
    # Decimal reads integers of any length, where Fraction and int stop at 4,300 digits.
    return num(Fraction(*(int(Decimal(part)) for part in text.split("/"))))


def _load_table(rows: list[Any]) -> list[Term]:
    terms: list[Term] = []
    for row in rows:
        try:
            term = _term(row, terms)
        except (IllTyped, RecursionError) as error:
            raise Rejected(f"term {len(terms)} is ill-typed: {error}") from error
        require(term.size <= MAX_STORED_SIZE and term.depth <= MAX_STORED_DEPTH, "a term is too large")
        terms.append(term)
    return terms


def load_terms(value: Any) -> list[Term]:
    match value:
        case {"terms": list(rows), "roots": list(roots)}:
            return list(_pick(_load_table(rows), roots))
    raise Rejected("this is not a table of terms")


def load_proof(value: Any) -> Proof:
    match value:
        case {"terms": list(rows), "inferences": [_, *_] as inferences}:
            terms = _load_table(rows)
            proofs: list[Proof] = []
            for row in inferences:
                match row:
                    case [str(rule), conclusion, list(premises), list(given), str(name)]:
                        (formula,) = _pick(terms, [conclusion])
                        proofs.append(
                            Proof(rule, formula, _pick(proofs, premises), _pick(terms, given), name)
                        )
                    case _:
                        raise Rejected(f"inference {len(proofs)} is malformed")
            return proofs[-1]
    raise Rejected("this is not a certificate")
