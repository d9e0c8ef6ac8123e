"""Asks z3 whether a leaf's assertions contradict one another."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Sequence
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
_REMEMBERED_TRANSLATIONS = 20_000
_translators: dict[str, Translator] = {}
_contexts: dict[bool, Any] = {}
_valid: OrderedDict[tuple[tuple[Term, ...], Term], None] = OrderedDict()


def _context(linear: bool) -> Any:
    if linear not in _contexts:
        context = _contexts[linear] = z3.Context()
        options = "(set-option :produce-unsat-cores true)(set-option :produce-models false)"
        z3.Z3_eval_smtlib2_string(context.ref(), options + ("(set-logic QF_LRA)" if linear else ""))
    return _contexts[linear]


def translator(method: str) -> Translator:
    """Shared between leaves, which have most of their formulas in common."""
    if method not in _translators or len(_translators[method].translations) > _REMEMBERED_TRANSLATIONS:
        _translators[method] = Translator(method)
    return _translators[method]


def start_afresh() -> None:
    """The work that z3 counts depends on what it was asked before, and a verdict must not.

    Linear leaves are decided far within their budget, so their context is kept.
    """
    for method in METHODS.keys() - {"linear"}:
        _translators.pop(method, None)
    _contexts.pop(False, None)


def run(commands: str, work: int, linear: bool = True) -> str:
    """z3's output for the commands, in a scope of their own."""
    # z3 does not count its work on algebraic numbers, so a clock far above the budget backs it up.
    milliseconds = 0 if linear else 2_000 + work // 50
    limits = "(set-option :reproducible-resource-limit {})(set-option :timeout {})".format
    script = f"(push){limits(work, milliseconds)}{commands}{limits(0, 0)}(pop)"
    try:
        return str(z3.Z3_eval_smtlib2_string(_context(linear).ref(), script))
    except z3.Z3Exception:
        del _contexts[linear]  # The scope may have been left open.
        return "unknown"


def decide(premises: Sequence[Term], conclusion: Term, method: str, work: int) -> str:
    """`unsat` if the premises imply the conclusion; else `sat` or `unknown`."""
    text = translator(method).leaf(premises, conclusion)
    answer = run(text + METHODS[method], work, method == "linear").strip()
    if answer == "unsat":
        _valid[tuple(premises), conclusion] = None
        if len(_valid) > _REMEMBERED_LEAVES:
            _valid.popitem(last=False)
    return answer


def follows(premises: Sequence[Term], conclusion: Term, method: str) -> bool:
    if (tuple(premises), conclusion) in _valid:
        return True
    return decide(premises, conclusion, method, REPLAY_WORK) == "unsat"
