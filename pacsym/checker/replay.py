"""Checks a file of certificates with the kernel. Nothing in the file is taken on trust."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypeVar

from pacsym.checker.certificates import FORMAT, VERSION
from pacsym.checker.facts import Facts
from pacsym.errors import InputError, PacsymError, Place
from pacsym.files import read_text
from pacsym.kernel import Proof, Rejected, verify
from pacsym.kernel.proof import require
from pacsym.kernel.statements import means_exist
from pacsym.kernel.storage import load_proof, load_terms
from pacsym.language.document import Assumption, Block, Step, as_lemma
from pacsym.language.reader import library_lemmas
from pacsym.terms.claim import LIBRARY_PREFIX, Claim
from pacsym.terms.core import core, expanded
from pacsym.terms.term import FALSE, Term, free_variables
from pacsym.terms.types import FORMULA

MAX_CERTIFICATES_FILE = 200_000_000

Finding = Literal["proved", "cited", "open", "vacuous", "rejected"]
_BEST_TO_WORST: tuple[Finding, ...] = ("proved", "cited", "open", "vacuous", "rejected")
_Field = TypeVar("_Field")
_JSON_NAMES = {str: "a string", int: "an integer", bool: "true or false", list: "a list", dict: "an object"}


@dataclass(frozen=True)
class ReplayedStep:
    step: Step
    finding: Finding
    proof: Proof | None = None  # once the kernel has accepted it
    reason: str = ""  # why it was rejected
    rests_on: tuple[str, ...] = ()
    assumes_means: bool = False


@dataclass(frozen=True)
class Replayed:
    block: Block
    steps: tuple[ReplayedStep, ...]
    finding: Finding
    lemma: Claim | None  # what later results may use

    @property
    def rests_on(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for step in self.steps for name in step.rests_on))


def replay(path: Path) -> list[Replayed]:
    """Check each saved step. Raises InputError if the file is not in the format."""
    text = read_text(path, limit=MAX_CERTIFICATES_FILE)
    try:
        content = json.loads(text)
    except json.JSONDecodeError as error:
        place = Place(str(path), error.lineno, error.colno)
        raise InputError(f"this is not JSON: {error.msg}", place) from error
    except (ValueError, RecursionError) as error:
        raise InputError("it is nested too deeply, or holds too long a number", Place(str(path))) from error
    try:
        return replay_content(content)
    except InputError as error:
        raise InputError(error.cause, Place(str(path)), error.hint) from error


def replay_content(content: object) -> list[Replayed]:
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise InputError("this is not a file of certificates", hint="'check --certificates OUT' writes one")
    if (version := _field(content, "version", int)) not in (1, VERSION):
        raise InputError(f"the format has version {version}, and this pacsym reads versions up to {VERSION}")
    content = _from_format_1(content) if version == 1 else content
    replayed: list[Replayed] = []
    for position, fields in enumerate(_field(content, "results", list)):
        try:
            replayed.append(_replay_result(fields, replayed, version))
        except InputError as error:
            raise InputError(f"results[{position}]: {error.cause}") from error
    return replayed


def _from_format_1(value: Any, depth: int = 5) -> Any:
    """Only the rows of variables differ. Whatever is malformed is left as it is, for the reader to refuse."""
    match value:
        case _ if depth < 0:  # no table of terms lies deeper than a step's proof
            return value
        case {"terms": list(rows)}:
            return {**value, "terms": list(map(_variable_from_format_1, rows))}
        case dict():
            return {key: _from_format_1(part, depth - 1) for key, part in value.items()}
        case list():
            return [_from_format_1(part, depth - 1) for part in value]
    return value


def _variable_from_format_1(row: Any) -> Any:
    match row:
        case ["var", name, "int" | "real" | "event" | "random" as sort, list(parameters)]:
            random = {"event": ["random", ["formula"], []], "random": ["random", ["real"], []]}
            result = random.get(sort, sort)
            return ["var", name, ["->", [*parameters, result], []] if parameters else result]
    return row


def _field(fields: object, name: str, kind: type[_Field]) -> _Field:
    value = fields.get(name) if isinstance(fields, dict) else None
    if type(value) is not kind:
        raise InputError(f"'{name}' must be {_JSON_NAMES[kind]}")
    return value


def _item(items: list[_Field], position: object, what: str) -> _Field:
    if type(position) is not int or not 0 <= position < len(items):
        raise InputError(f"{str(position)[:20]} is not the position of {what}")
    return items[position]


def _formula(formulas: list[Term], position: object) -> Term:
    return _item(formulas, position, "a formula")


def _load_formulas(value: object) -> list[Term]:
    """The formulas with their definitions written out, so that what is printed is what was proved."""
    try:
        formulas = load_terms(value)
        for formula in formulas:
            require(core(formula).is_core, "'oo' is not a number")
    except (PacsymError, ValueError, TypeError, IndexError, RecursionError) as error:
        raise InputError(f"a formula is malformed: {error}") from error
    if not all(FORMULA.accepts(formula.type) for formula in formulas):
        raise InputError("a formula is malformed: it is a number")
    names = [variable.name for variable in free_variables(*formulas)]
    if len(set(names)) < len(names):
        raise InputError("two of its variables have the same name")
    return list(map(expanded, formulas))


def _replay_result(fields: Any, earlier: list[Replayed], version: int) -> Replayed:
    saved_steps = _field(fields, "steps", list)
    if not saved_steps:
        raise InputError("it has no step")
    formulas = _load_formulas(fields.get("formulas"))
    place = Place(_field(fields, "file", str))
    block = Block(
        "cited" if _field(fields, "cited", bool) else "theorem",
        _field(fields, "name", str),
        place,
        _field(fields, "source", str),
        assumptions=tuple(
            Assumption(_formula(formulas, n), place) for n in _field(fields, "assumptions", list)
        ),
        steps=tuple(_load_step(saved, formulas, place.file) for saved in saved_steps),
    )
    steps = tuple(_replay_steps(block, saved_steps, formulas, earlier, version))
    finding = max((step.finding for step in steps), key=_BEST_TO_WORST.index)
    return Replayed(block, steps, finding, as_lemma(block) if finding in ("proved", "cited") else None)


def _load_step(saved: Any, formulas: list[Term], file: str) -> Step:
    keyword = _field(saved, "keyword", str)
    chain = _field(saved, "chain", int)
    if keyword not in ("have", "show", "calc") or (keyword == "calc") != (chain > 0):
        raise InputError("a step is a 'calc' with a positive 'chain', or else a 'have' or a 'show'")
    formula = None if saved.get("formula") is None else _formula(formulas, saved["formula"])
    return Step(keyword, formula, Place(file, _field(saved, "line", int)), chain=chain)


def _replay_steps(
    block: Block, saved_steps: list[Any], formulas: list[Term], earlier: list[Replayed], version: int
) -> Iterator[ReplayedStep]:
    assumptions = tuple(assumption.formula for assumption in block.assumptions)
    facts, established = Facts(), dict[Term, Term]()
    for step, saved in zip(block.steps, saved_steps, strict=True):
        if step.formula is not None and block.kind == "cited":
            replayed = ReplayedStep(step, "cited")
        elif step.formula is None or "proof" not in saved:
            replayed = ReplayedStep(step, "open")
        else:
            claim = Claim(assumptions, FALSE if _field(saved, "vacuous", bool) else step.formula)
            known = [_formula(formulas, position) for position in _field(saved, "known", list)]
            named = _field(saved, "lemmas", dict)
            used = {key: _item(earlier, position, "an earlier result") for key, position in named.items()}
            try:
                if not all(fact in established for fact in known):
                    raise Rejected("it counts on a fact that no earlier step has proved")
                known = [established[fact] for fact in known]
                replayed = _verify_step(step, claim, load_proof(saved["proof"]), known, used, version)
            except Rejected as error:
                replayed = ReplayedStep(step, "rejected", reason=str(error))
        facts = facts.after(step.formula if replayed.finding == "proved" else None, step.chain)
        established.update({fact: fact for fact in facts.offered})
        if facts.running and facts.summary:  # a file may name a chain's summary without its means
            established.setdefault(facts.running, facts.summary)
        yield replayed


def _verify_step(
    step: Step, claim: Claim, proof: Proof, known: list[Term], used: dict[str, Replayed], version: int
) -> ReplayedStep:
    own: dict[str, Claim] = {}
    for key, result in used.items():
        if key.startswith(LIBRARY_PREFIX):
            raise Rejected(f"it gives its own meaning to {key}")
        if result.lemma is None:
            raise Rejected(f"it uses {result.block.name}, which is {result.finding}")
        own[key] = result.lemma
    lemmas = library_lemmas() | own
    try:
        theorem = verify(claim, proof, lemmas, known)
    except Rejected:
        # Format 1 let a proof take the means of an earlier step for granted. It stands if they exist.
        if version > 1 or not any(map(means_exist, known)):
            raise
        from pacsym.prover.search import with_means_proved

        proof = with_means_proved(claim, proof, lemmas, known)
        theorem = verify(claim, proof, lemmas, known)
    rests_on: list[str] = []
    for result in filter(None, map(used.get, theorem.lemmas)):
        rests_on += [result.block.name] if result.finding == "cited" else result.rests_on
    finding: Finding = "proved" if claim.goal is step.formula else "vacuous"
    return ReplayedStep(step, finding, proof, "", tuple(rests_on), theorem.assumes_means)
