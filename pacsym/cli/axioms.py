"""`pacsym axioms`."""

from __future__ import annotations

import json

from pacsym.cli import options


def axioms(as_json: options.Json = False) -> None:
    """List the facts that the kernel takes without proof."""
    from pacsym.checker.supports import library_blocks
    from pacsym.notation.text import to_text
    from pacsym.report.wording import counted, declaration, step_text

    listed = [
        {
            "name": block.name,
            "let": [declaration(variable) for variable in block.variables],
            "assume": [to_text(assumption.formula) for assumption in block.assumptions],
            "show": [step_text(step) for step in block.steps],
        }
        for block in library_blocks().values()
        if block.kind == "axiom"
    ]
    if as_json:
        print(json.dumps({"axioms": listed}, indent=2))
        return
    for axiom in listed:
        print("axiom", axiom["name"])
        for keyword in ("let", "assume", "show"):
            if axiom[keyword]:
                print(f"  {keyword} {('; ' if keyword == 'let' else ', ').join(axiom[keyword])}")
        print()
    print(counted(len(listed), "axiom"))
