"""The Python API. Its public names are those that `pacsym` itself exports."""
