"""The arithmetic leaves of a certificate, for another solver to check."""

from __future__ import annotations

from pacsym.kernel.arithmetic import Translator
from pacsym.kernel.proof import Proof


def leaf_scripts(proof: Proof) -> list[str]:
    """One SMT-LIB 2 script a leaf. Each is unsatisfiable if the leaf is right."""
    return [
        f"(set-logic {'QF_LRA' if leaf.name == 'linear' else 'QF_NRA'})\n"
        + Translator(leaf.name).leaf([premise.conclusion for premise in leaf.premises], leaf.conclusion)
        + "(check-sat)\n"
        for leaf in proof.inferences()
        if leaf.rule == "arithmetic"
    ]
