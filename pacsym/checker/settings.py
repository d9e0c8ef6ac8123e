"""How a run is carried out. Importing this module is cheap."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

DEFAULT_TIMEOUT = 60.0
# A larger finite check is meant to take minutes.
LARGER_TIMEOUT_FACTOR = 60

# Hears how many steps are done, of how many, and the name of the result being checked.
Progress = Callable[[int, int, str], None]


@dataclass(frozen=True)
class Settings:
    jobs: int | None = None  # worker processes; None is one a core
    timeout: float = DEFAULT_TIMEOUT  # on one step, in seconds of the wall clock
    cache: bool = True
    shipped: bool = True  # with the cache, the certificates that come with pacsym
    suggest: bool = True
    larger: bool = False  # run the finite checks at their larger sizes
    keep_proofs: bool = True  # False leaves the certificates in the workers, which saves time and memory
    effort: float = 1.0
    trace: bool = False  # keep what each search tried


DEFAULTS = Settings()
