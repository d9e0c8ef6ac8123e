"""Saves a search by recalling its certificate, its witness, or that it found neither.

No verdict is recalled. A certificate goes through the kernel and the cross-check again, and a witness is
evaluated again. So a damaged file, a clash of names or a second run at the same time costs only a search.
"""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache, partial
from importlib.util import find_spec
from pathlib import Path

from pacsym import time_limits
from pacsym.checker import store
from pacsym.checker.proving import Context, submit, try_to_prove
from pacsym.checker.stored_points import dump_world, load_world
from pacsym.checker.verdicts import Outcome, Verdict
from pacsym.kernel import Rejected
from pacsym.kernel.storage import dump_proof, dump_terms, load_proof, load_terms
from pacsym.language.reader import library_files, library_lemmas
from pacsym.numeric.crosscheck import disagreement
from pacsym.numeric.exact import Budget
from pacsym.refuter.judge import Judge, Status
from pacsym.terms.claim import Claim
from pacsym.terms.term import FALSE, Term

_FAULTS: dict[Status, Verdict] = {Status.FAILS: "refuted", Status.UNDEFINED: "undefined"}


def cached(kind: str, claim: Claim, context: Context, search: Callable[[], Outcome]) -> Outcome:
    """Each kind of search has records of its own, since only a step's tests for vacuity."""
    if not context.cache:
        return search()
    name = _name(kind, claim)
    if outcome := _recall(name, kind, claim, context):
        return outcome
    before = time_limits.reached()
    outcome = search()
    if outcome.verdict != "open" or time_limits.reached() == before:
        with suppress(Rejected, ValueError):  # a number is too long to write
            store.add(name, _record(claim, context, outcome))
    return outcome


def cached_proof(claim: Claim, context: Context) -> Outcome:
    """Like `try_to_prove`."""
    return cached("proof", claim, context, partial(try_to_prove, claim, context))


def has_record(claim: Claim, shipped: bool = False) -> bool:
    name = _name("step", claim)
    return (shipped and store.is_shipped(name)) or store.is_own(name)


def _name(kind: str, claim: Claim) -> str:
    """Lemmas and earlier steps are left out, so a proof outlives edits of those that it does not use."""
    return store.digest((kind, _digests(claim)))


def _digests(claim: Claim) -> list[bytes]:
    return list(map(_digest, (*claim.assumptions, claim.goal)))


@lru_cache(maxsize=20_000)
def _digest(term: Term) -> bytes:
    """Not `term.digest`, which is the same for the numbers 1 and 2^61."""
    payload = term.type if term.op == "var" else list(map(hex, term.value.as_integer_ratio()))
    parts = [ascii((term.op, term.name, payload)).encode(), *map(_digest, term.args)]
    return hashlib.blake2b(b"".join(parts), digest_size=16).digest()


def _method(context: Context) -> str:
    """A proof is not recalled once its hints have gone, since nobody else would find it."""
    return store.digest((context.hints, context.effort))


def _facts(claim: Claim, context: Context) -> str:
    library = library_lemmas()
    own = {key: context.lemmas[key] for key in context.lemmas if key not in library}
    lemmas = [
        (key, _digests(lemma), [(k, _digest(on)) for k, on in lemma.tags]) for key, lemma in own.items()
    ]
    withheld = [key for key in library if key not in context.lemmas]
    return store.digest((_digests(claim), lemmas, withheld, list(map(_digest, context.known))))


@cache
def _version() -> str:
    """Changes with the code, the library, and the packages that the search calls."""
    packages = [Path(spec.origin or "") for spec in map(find_spec, ("flint", "numpy", "z3")) if spec]
    files = [*sorted(Path(__file__).parents[1].rglob("*.py")), *library_files(), *packages]
    return store.digest([(status.st_size, status.st_mtime_ns) for status in map(Path.stat, files)])


def _record(claim: Claim, context: Context, outcome: Outcome) -> store.Record:
    if outcome.witness:
        return {"witness": dump_world(outcome.witness.world)}
    asked: store.Record = {"method": _method(context), "facts": _facts(claim, context)}
    if outcome.proof:
        return asked | {
            "proof": dump_proof(outcome.proof),
            "vacuous": outcome.verdict == "vacuous",
            "points": list(map(dump_world, outcome.points)),
        }
    return asked | {
        "version": _version(),
        "points_tried": outcome.points_tried,
        "tightest": outcome.tightest and dump_world(outcome.tightest.world),
        "stuck_on": outcome.stuck_on and dump_terms([outcome.stuck_on]),
        "reason": outcome.reason,
    }


def _recall(name: str, kind: str, claim: Claim, context: Context) -> Outcome | None:
    for record in store.shipped_records(name) if context.shipped else ():
        # A link with no proof changes no verdict, so the archive may note that for all versions.
        if outcome := _established(record, claim, context, any_version=kind == "link"):
            return outcome
    return next(filter(None, (_established(one, claim, context) for one in store.own_records(name))), None)


def _established(
    record: store.Record, claim: Claim, context: Context, any_version: bool = False
) -> Outcome | None:
    try:
        if "witness" in record:
            return _confirmed(record, claim)
        if record["method"] != _method(context):
            return None
        if "proof" in record:
            return _replayed(record, claim, context)
        is_current = record["facts"] == _facts(claim, context) and (
            any_version or record["version"] == _version()
        )
        return _still_open(record, claim) if is_current else None
    except Exception:  # a damaged record may fail in any way
        return None


def _confirmed(record: store.Record, claim: Claim) -> Outcome | None:
    judge = Judge(claim)
    world = load_world(record["witness"], judge)
    verdict = _FAULTS.get(judge.status(world, Budget()))
    return Outcome(verdict, witness=judge.witness(world)) if verdict else None


def _replayed(record: store.Record, claim: Claim, context: Context) -> Outcome | None:
    judge = Judge(claim)
    points = [load_world(point, judge) for point in record["points"]]
    # With other facts, a search might find that the assumptions clash, unless a point is seen to meet them.
    may_clash = claim.assumptions and record["facts"] != _facts(claim, context)
    if may_clash and not any(judge.is_inside(point, Budget()) for point in points):
        return None
    if record["vacuous"]:
        claim, context = Claim(claim.assumptions, FALSE), replace(context, known=())
    outcome = submit(claim, load_proof(record["proof"]), context)
    # If mpmath objects, the search runs, and its own cross-check raises the alarm.
    if not outcome.proof or disagreement(claim, points):
        return None
    return replace(outcome, verdict="vacuous") if record["vacuous"] else outcome


def _still_open(record: store.Record, claim: Claim) -> Outcome:
    judge = Judge(claim)
    return Outcome(
        "open",
        points_tried=int(record["points_tried"]),
        tightest=judge.witness(load_world(record["tightest"], judge)) if record["tightest"] else None,
        stuck_on=load_terms(record["stuck_on"])[0] if record["stuck_on"] else None,
        reason=str(record["reason"]),
    )
