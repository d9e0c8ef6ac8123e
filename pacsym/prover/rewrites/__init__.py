"""One step towards the normal form of an atom with canonical arguments: an equation, or None."""
