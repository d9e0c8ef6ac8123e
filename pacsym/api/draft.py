"""A theorem that is put together from a caller's text and SymPy expressions."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pacsym.checker import verdicts
from pacsym.checker.documents import check_documents
from pacsym.checker.plan import plan
from pacsym.checker.settings import Settings
from pacsym.errors import NOWHERE, InputError
from pacsym.language.document import Assumption, Block, Document, Step
from pacsym.language.elaborator import UNFOLDS_TOO_FAR, unfolds_too_far
from pacsym.language.formulas import parse_formula, parse_hints, parse_quantity, parse_types
from pacsym.language.limits import MAX_DEPTH, MAX_SIZE
from pacsym.notation.text import to_text
from pacsym.terms.shapes import is_matrix, sizes_are_positive
from pacsym.terms.term import FALSE, TRUE, Term, free_variables

if TYPE_CHECKING:
    from pacsym.notation.from_sympy import SympyReader

# Text in pacsym's language, a SymPy expression or a Python number. SymPy has no type stubs to be exact with.
Given = Any


def settings_with(timeout: float) -> Settings:
    if not timeout > 0:
        raise InputError(f"the timeout must be above 0 seconds, not {timeout}")
    return Settings(timeout=timeout, keep_proofs=False)


@dataclass
class Draft:
    settings: Settings
    variables: dict[str, Term] = field(default_factory=dict)
    symbols: dict[Term, Any] = field(default_factory=dict)  # the caller's own, to give back
    assumptions: list[Term] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    lost_assumption: bool = False  # SymPy made `true` of one, from what its symbols assume of themselves

    @classmethod
    def begin(
        cls, first: Given, assume: Iterable[Given], let: Mapping[str, str] | None, timeout: float
    ) -> Draft:
        """A draft with its assumptions. `first` is not read yet, but its symbols give text their sorts."""
        draft = cls(settings_with(timeout), parse_types(let or {}))
        listed = list(assume)
        symbolic = [given for given in (*listed, first) if hasattr(given, "free_symbols")]
        for given in symbolic:
            draft._reader().declare_sizes(given)
        for given in symbolic:
            for symbol in sorted(given.free_symbols, key=str):
                draft._from_sympy(symbol)
        for given in listed:
            # SymPy makes `true` of x > 0 when x is positive, which is stated wherever that symbol is used.
            if isinstance(given, str | bool) or draft._from_sympy(given) is not TRUE:
                formula = draft.formula(given)
                draft.assumptions += [formula] * (formula not in draft.assumptions)
            else:
                draft.lost_assumption = True
        return draft

    def copy(self) -> Draft:
        parts = {**self.variables}, {**self.symbols}, [*self.assumptions], [*self.steps]
        return Draft(self.settings, *parts, self.lost_assumption)

    def formula(self, given: Given) -> Term:
        if isinstance(given, str):
            return self._keep(parse_formula(given, self.variables, undeclared_are_real=True))
        if isinstance(given, bool):
            hint = "== and != compare the forms of SymPy expressions: write Eq(a, b), Ne(a, b) or text"
            raise InputError(f"Python made {given} of this relation before pacsym saw it", hint=hint)
        formula = self._from_sympy(given)
        if formula in (TRUE, FALSE):
            hint = "write it as text, or as in Le(a, b, evaluate=False)"
            raise InputError(f"SymPy made {given} of this relation before pacsym saw it", hint=hint)
        if not formula.is_formula:
            kind = "matrix" if is_matrix(formula) else "number"
            cause = f"{to_text(formula)} is a {kind}, where a relation is needed"
            raise InputError(cause, hint="compare it with 0")
        return formula

    def quantity(self, given: Given) -> Term:
        """A number, a vector or a matrix."""
        if isinstance(given, str):
            return self._keep(parse_quantity(given, self.variables, undeclared_are_real=True))
        term = self._from_sympy(given)
        if term.is_formula:
            raise InputError(f"{to_text(term)} is a relation, where a number is needed")
        return term

    def add(self, keyword: str, formula: Term, by: str) -> None:
        hints = parse_hints(by, self.variables) if by.strip() else ()
        self.steps.append(Step(keyword, formula, NOWHERE, hints=hints, chain=int(keyword == "calc")))
        if hints:
            plan([self._document()])  # refuses unknown lemmas now, not when the verdict is asked for

    def check(self) -> verdicts.Result:
        return check_documents([self._document()], self.settings)[0]

    def _document(self) -> Document:
        variables = tuple(self.variables.values())
        written = [*self.assumptions, *[step.formula for step in self.steps if step.formula]]
        formulas = dict.fromkeys([*sizes_are_positive([*variables, *written]), *self.assumptions])
        assumptions = tuple(Assumption(formula, NOWHERE) for formula in formulas)
        block = Block("theorem", "claim", NOWHERE, "", "", variables, assumptions, tuple(self.steps))
        return Document(Path("<python>"), (block,))

    def _keep(self, term: Term) -> Term:
        only_in_text = [variable.name for variable in free_variables(term) if variable not in self.symbols]
        if self.lost_assumption and only_in_text:
            cause = f"SymPy made True of an assumption, which may have been about {only_in_text[0]}"
            raise InputError(cause, hint="write that assumption as text")
        self.variables |= {variable.name: variable for variable in free_variables(term)}
        return term

    def _holds(self, formula: Term) -> bool:
        question = replace(self, settings=replace(self.settings, suggest=False), steps=[])
        question.add("show", formula, "")
        return question.check().verdict in ("proved", "vacuous")

    def _reader(self) -> SympyReader:
        from pacsym.notation.from_sympy import SympyReader

        reader = SympyReader(self._holds)
        reader.variables, reader.symbols, reader.assumptions = self.variables, self.symbols, self.assumptions
        return reader

    def _from_sympy(self, given: Given) -> Term:
        reader = self._reader()
        reader.declare_sizes(given)
        term = reader.read(given)
        if term.depth > MAX_DEPTH or term.size > MAX_SIZE:
            cause = (
                f"the expression is more than {MAX_DEPTH} operations deep, or has over {MAX_SIZE:,} symbols"
            )
            raise InputError(cause, hint="split it into several steps")
        if unfolds_too_far(term):
            raise InputError(UNFOLDS_TOO_FAR[0], hint=UNFOLDS_TOO_FAR[1])
        return term
