"""The only code that can say "proved". docs/trust.md gives its logic."""

from pacsym.kernel.proof import Proof, Rejected
from pacsym.kernel.theorem import Theorem, verify

__all__ = ["Proof", "Rejected", "Theorem", "verify"]
