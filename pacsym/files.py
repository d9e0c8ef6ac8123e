"""Reading users' files, and finding those that come with pacsym."""

from __future__ import annotations

from pathlib import Path

from pacsym.errors import InputError, Place

MAX_FILE_BYTES = 5_000_000


def read_text(path: Path, encoding: str = "utf-8-sig", limit: int = MAX_FILE_BYTES, option: str = "") -> str:
    """The text of a file, with any kind of line end turned into a newline.

    `option` is how the user can name another encoding, if there is a way.
    """
    name = "UTF-8" if encoding == "utf-8-sig" else encoding
    hint = f"save it as {name}"
    if option:
        hint += f", or name its encoding, as in {option} cp1252 or {option} utf-16"
    try:
        with path.open(encoding=encoding) as file:
            text = file.read(limit + 1)
    except UnicodeError as error:
        raise InputError(f"the file is not {name} text", Place(str(path)), hint) from error
    except LookupError as error:
        raise InputError(f"unknown encoding '{encoding}'", Place(str(path))) from error
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}", Place(str(path))) from error
    if len(text) > limit:
        raise InputError(f"the file has more than {limit:,} characters", Place(str(path)), "split it")
    if "\0" in text:
        raise InputError(f"the file holds null bytes, so it is not {name} text", Place(str(path)), hint)
    # The codecs utf-8 and utf-16-le keep a byte order mark.
    return text.removeprefix("\N{BYTE ORDER MARK}")


def shipped_derivations() -> Path:
    """The derivations that come with pacsym: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    beside = package.parent / "derivations"
    return beside if (beside / "axioms.deriv").exists() else package / "derivations"
