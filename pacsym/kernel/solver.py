"""Asks z3 whether a leaf's assertions contradict one another."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Sequence
from functools import cache
from typing import Any

import z3

from pacsym.kernel.arithmetic import Translator
from pacsym.terms.term import Term

METHODS = {
    "linear": "(check-sat)",
    "mixed": "(check-sat-using smt)",
    "nonlinear": "(check-sat-using (then simplify propagate-values solve-eqs simplify tseitin-cnf nlsat))",
}
REPLAY_WORK = 50_000_000  # in z3's units; far above what a search may spend on one leaf
_REMEMBERED_LEAVES = 5_000
_REMEMBERED_TRANSLATIONS = 50_000
_translators: dict[str, Translator] = {}
_valid: OrderedDict[tuple[tuple[Term, ...], Term], None] = OrderedDict()


@cache
def _context() -> Any:
    context = z3.Context()
    z3.Z3_eval_smtlib2_string(context.ref(), "(set-option :produce-unsat-cores true)")
    return context


def translator(method: str) -> Translator:
    """Shared between leaves, which have most of their formulas in common."""
    if method not in _translators or len(_translators[method].translations) > _REMEMBERED_TRANSLATIONS:
        _translators[method] = Translator(method)
    return _translators[method]


def forget_names() -> None:
    """So that what the solver is asked next does not depend on what came before."""
    _translators.clear()


def run(commands: str, work: int, patience: int = 0) -> str:
    """z3's output for the commands, in a scope of their own. A `patience` of 0 milliseconds is no limit."""
    limits = "(set-option :reproducible-resource-limit {})(set-option :timeout {})".format
    script = f"(push){limits(work, patience)}{commands}{limits(0, 0)}(pop)"
    try:
        return str(z3.Z3_eval_smtlib2_string(_context().ref(), script))
    except z3.Z3Exception:
        _context.cache_clear()  # The scope may have been left open.
        return "unknown"


def decide(premises: Sequence[Term], conclusion: Term, method: str, work: int) -> str:
    """`unsat` if the premises imply the conclusion; else `sat` or `unknown`."""
    # z3 does not count its work on algebraic numbers, so a clock far above the budget backs it up.
    patience = 0 if method == "linear" else 1_000 + work // 100
    answer = run(translator(method).leaf(premises, conclusion) + METHODS[method], work, patience).strip()
    if answer == "unsat":
        _valid[tuple(premises), conclusion] = None
        if len(_valid) > _REMEMBERED_LEAVES:
            _valid.popitem(last=False)
    return answer


def follows(premises: Sequence[Term], conclusion: Term, method: str) -> bool:
    return (tuple(premises), conclusion) in _valid or decide(
        premises, conclusion, method, REPLAY_WORK
    ) == "unsat"
