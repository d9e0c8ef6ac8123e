"""Asks z3 whether a leaf's assertions contradict one another."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, lru_cache
from math import inf
from typing import Any

from pacsym.kernel.arithmetic import Translator
from pacsym.terms.term import Term
from pacsym.time_limits import limited_to

METHODS = {
    "linear": "(check-sat)",
    "mixed": "(check-sat-using smt)",
    "nonlinear": "(check-sat-using (then simplify propagate-values solve-eqs simplify tseitin-cnf nlsat))",
}
REPLAY_WORK = 50_000_000  # in z3's units; far above what a search may spend on one leaf
_REMEMBERED_TRANSLATIONS = 20_000
_OPTIONS = "(set-option :produce-unsat-cores true)(set-option :produce-models false)(set-option :timeout 0)"


class Solver:
    """One z3 context, for one method. The search makes its own, and never touches the kernel's."""

    def __init__(self, method: str, translator: type[Translator] = Translator, logic: str = "QF_LRA") -> None:
        self._method, self._logic = method, logic
        self._translator = translator(method)  # shared between leaves, which have most formulas in common
        self._context: Any = None

    def run(self, commands: str, work: int) -> str:
        """z3's output for the commands, in a scope of their own."""
        import z3  # Most replays need none.

        linear = self._method == "linear"
        # z3 does not count its work on algebraic numbers, so a clock far above the budget backs it up.
        milliseconds = inf if linear else 2_000 + work // 50
        if not linear:
            commands = f"(set-option :timeout {milliseconds}){commands}(set-option :timeout 0)"
        limit = "(set-option :reproducible-resource-limit {})".format
        script = f"(push){limit(work)}{commands}{limit(0)}(pop)"
        context, self._context = self._context, None  # After an error the scope may have been left open.
        if context is None:
            context, script = (
                z3.Context(),
                _OPTIONS + (f"(set-logic {self._logic})" if linear else "") + script,
            )
        try:
            with limited_to(milliseconds):
                output = str(z3.Z3_eval_smtlib2_string(context.ref(), script))
        except z3.Z3Exception:
            return "unknown"
        self._context = context
        return output

    def translate(self, premises: Sequence[Term], conclusion: Term, named: bool = False) -> str:
        if len(self._translator.translations) > _REMEMBERED_TRANSLATIONS:
            self._translator = type(self._translator)(self._method)
        return self._translator.leaf(premises, conclusion, named)

    def decide(self, premises: Sequence[Term], conclusion: Term, work: int) -> str:
        """`unsat` if the premises imply the conclusion; else `sat` or `unknown`."""
        return self.run(self.translate(premises, conclusion) + METHODS[self._method], work).strip()


_own_solver = cache(Solver)


@lru_cache(maxsize=5_000)
def follows(premises: tuple[Term, ...], conclusion: Term, method: str) -> bool:
    return _own_solver(method).decide(premises, conclusion, REPLAY_WORK) == "unsat"
