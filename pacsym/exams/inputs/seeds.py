"""The seed of an exam that names none. With a fixed default, a student could make the keys too."""

from __future__ import annotations

import os
import re
import secrets
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path

from pacsym.errors import InputError, Place
from pacsym.files import read_text
from pacsym.outputs.whole import write_whole

VARIABLE = "PACSYM_DATA_DIR"


def own_seed() -> int:
    """Drawn once for each user and then kept, so that a second run gives the same exam."""
    path = Path(os.environ.get(VARIABLE) or user_data_path("pacsym", appauthor=False)) / "seed"
    try:
        if not os.path.exists(path):
            with suppress(OSError):  # writing the file then says what is wrong
                path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_whole({path: b"%d\n" % secrets.randbelow(10**15)})
        text = read_text(path).strip()
    except InputError as error:
        raise InputError(f"cannot keep a seed: {error.cause}", error.place, "pass --seed N") from error
    if not re.fullmatch("[0-9]{1,18}", text):
        raise InputError("this file should hold a seed", Place(str(path)), "delete it, or pass --seed N")
    return int(text)
