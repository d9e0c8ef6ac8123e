"""The only code that can say "proved". docs/trust.md gives its logic."""

from pacsym.kernel.proof import Proof, Rejected
from pacsym.kernel.verify import Accepted, verify

__all__ = ["Accepted", "Proof", "Rejected", "verify"]
