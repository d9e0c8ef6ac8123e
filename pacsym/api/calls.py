"""`prove` and `check`."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from pacsym.api.answers import Answer, Report
from pacsym.api.arguments import public
from pacsym.api.draft import Draft, Given, settings_with
from pacsym.checker.documents import check_documents
from pacsym.checker.settings import DEFAULT_TIMEOUT
from pacsym.checker.sources import read_documents
from pacsym.notes.options import Options


@public
def prove(
    claim: Given,
    assume: Iterable[Given] = (),
    *,
    let: Mapping[str, str] | None = None,
    by: str = "",
    timeout: float = DEFAULT_TIMEOUT,
) -> Answer:
    """Prove a claim for all values of its variables, or find a counterexample.

    The claim and each assumption are SymPy relations, or text such as "1 + x <= exp(x)". `let` gives sorts,
    as in {"n": "int", "T": "type", "H": "set(T)"}; other variables are real. `by` holds hints, such as
    "induction n".
    """
    draft = Draft.begin(claim, assume, let, timeout)
    draft.add("show", draft.formula(claim), by)
    return Answer(draft.check().steps[0], draft.symbols)


@public
def check(
    *paths: str | os.PathLike[str],
    main: str | os.PathLike[str] | None = None,
    prose: bool = True,
    encoding: str = "utf-8-sig",
    timeout: float = DEFAULT_TIMEOUT,
) -> Report:
    """Check files or folders, as `pacsym check` does. With no path, check the shipped derivations.

    `main` is the book whose macros a chapter takes. With `prose=False`, nothing is taken from the prose.
    """
    options = Options(encoding, None if main is None else Path(main), prose)
    documents = read_documents([Path(path) for path in paths], options)
    return Report(check_documents(documents, settings_with(timeout)), documents)
