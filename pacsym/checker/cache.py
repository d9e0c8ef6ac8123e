"""Keeps certificates and witnesses between runs, a file each, named by what was asked.

Nothing read here is trusted: a certificate goes through the kernel again, and a witness is evaluated again.
So a damaged file, a clash of names or a second run at the same time costs a new search and nothing else.
"""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from pacsym.checker.proving import Context, submit
from pacsym.checker.settings import Settings
from pacsym.checker.verdicts import Outcome, Verdict
from pacsym.errors import InputError
from pacsym.files import read_text
from pacsym.kernel.storage import dump_proof, dump_terms, load_proof, load_terms
from pacsym.numeric.exact import Budget
from pacsym.numeric.points import Outcome as Possibility
from pacsym.numeric.points import Point, Setting, Table, World
from pacsym.outputs.whole import write_whole
from pacsym.refuter.judge import Judge, Status
from pacsym.terms.claim import LIBRARY_PREFIX, Claim
from pacsym.terms.core import core
from pacsym.terms.logic import conjuncts
from pacsym.terms.substitution import fits
from pacsym.terms.term import FALSE, Term, free_variables
from pacsym.terms.types import EVENT, INT

VARIABLE = "PACSYM_CACHE_DIR"
_MAX_ENTRY = 20_000_000
_FAULTS: dict[Status, Verdict] = {Status.FAILS: "refuted", Status.UNDEFINED: "undefined"}


def cached(
    kind: str, claim: Claim, context: Context, settings: Settings, search: Callable[[], Outcome]
) -> Outcome:
    """Each kind of search has entries of its own, since only a step's tests for vacuity."""
    if not settings.cache:
        return search()
    path = _path_of(kind, claim, context)
    if (outcome := _recall(path, claim, context)) is None:
        _remember(path, outcome := search())
    return outcome


def _path_of(kind: str, claim: Claim, context: Context) -> Path:
    """The library is left out of the name: what a certificate uses of it is checked on each replay."""
    own = [(key, context.lemmas[key]) for key in context.lemmas if not key.startswith(LIBRARY_PREFIX)]
    asked = (
        kind,
        [(key, [term.digest for term in (*c.assumptions, c.goal)]) for key, c in [("", claim), *own]],
        [fact.digest for fact in context.known],
        context.hints,
        context.effort,
    )
    name = hashlib.sha256(ascii(asked).encode()).hexdigest()[:32]
    folder = Path(os.environ.get(VARIABLE) or user_cache_path("pacsym", appauthor=False))
    return folder / "v4" / name[:2] / f"{name[2:]}.json"


def _recall(path: Path, claim: Claim, context: Context) -> Outcome | None:
    """The outcome that the stored evidence establishes, if it does."""
    try:
        entry = json.loads(read_text(path, limit=_MAX_ENTRY))
        if "world" in entry:
            return _confirmed(claim, entry["world"])
        proof = load_proof(entry["proof"])
        if entry["verdict"] == "vacuous":
            outcome = submit(Claim(claim.assumptions, FALSE), proof, replace(context, known=()))
            return replace(outcome, verdict="vacuous") if outcome.proof else None
        outcome = submit(claim, proof, context)
        return outcome if outcome.proof else None
    except Exception:  # a damaged file may fail in any way
        return None


def _remember(path: Path, outcome: Outcome) -> None:
    with suppress(InputError, ValueError):  # the folder is not writable, or a number is too long to print
        if outcome.proof:
            entry = {"verdict": outcome.verdict, "proof": dump_proof(outcome.proof)}
        elif outcome.witness:
            world = outcome.witness.world
            outcomes = [[one.weight, _by_name(one.values)] for one in world.outcomes]
            entry = {"world": {"values": _by_name(world.values), "outcomes": outcomes}}
        else:
            return
        write_whole({path: json.dumps(entry, separators=(",", ":"), default=_dump_setting).encode()})


def _confirmed(claim: Claim, saved: Any) -> Outcome | None:
    judge = Judge(claim)
    world = _load_world(saved, free_variables(*claim.assumptions, judge.opened))
    stated = {None, *[part for assumption in claim.assumptions for part in conjuncts(core(assumption))]}
    if any(isinstance(setting, Table) and setting.rule not in stated for setting in world.values.values()):
        return None
    verdict = _FAULTS.get(judge.status(world, Budget()))
    return Outcome(verdict, witness=judge.witness(world)) if verdict else None


def _by_name(point: Point) -> dict[str, Setting]:
    return {variable.name: setting for variable, setting in point.items()}


def _dump_setting(setting: Setting) -> Any:
    if isinstance(setting, Table):
        entries = [[*arguments, value] for arguments, value in setting.entries.items()]
        rule = {"rule": dump_terms([setting.rule])} if setting.rule else {}
        return {"entries": entries, "default": setting.default, **rule}
    return {"term": dump_terms([setting])} if isinstance(setting, Term) else setting.as_integer_ratio()


def _load_world(saved: Any, free: list[Term]) -> World:
    """The evaluator refuses weights that are no probability."""
    variables = {variable.name: variable for variable in free}
    outcomes = tuple(
        Possibility(Fraction(*weight), _load_point(values, variables)) for weight, values in saved["outcomes"]
    )
    if any(not variable.is_random for outcome in outcomes for variable in outcome.values):
        raise ValueError("a constant depends on the outcome")
    return World(_load_point(saved["values"], variables), outcomes)


def _load_point(saved: Any, variables: Mapping[str, Term]) -> Point:
    return {variables[name]: _load_setting(setting, variables[name]) for name, setting in saved.items()}


def _load_setting(saved: Any, variable: Term) -> Setting:
    def value(pair: Any) -> Fraction:
        number, result = Fraction(*pair), variable.type.result
        if (result is INT and number.denominator != 1) or (result is EVENT and number not in (0, 1)):
            raise ValueError("the value is not of the variable's type")
        return number

    if isinstance(saved, list):
        return value(saved)
    if "entries" in saved:
        entries = {tuple(Fraction(*pair) for pair in row[:-1]): value(row[-1]) for row in saved["entries"]}
        (rule,) = load_terms(saved["rule"]) if "rule" in saved else (None,)
        return Table(entries, value(saved["default"]), rule)
    (term,) = load_terms(saved["term"])
    if not fits(variable, term):
        raise ValueError("the value is not of the variable's type")
    return term
