"""How tightly a piece of laid-out output holds together. One that is too loose for its place is bracketed."""

from pacsym.notation.boxes import Box

QUANTIFIED, IMPLIES, OR, AND, NOT, RELATION, SUM, SIGNED, PRODUCT, FACTOR, ATOM = range(11)
Piece = tuple[Box, int]
