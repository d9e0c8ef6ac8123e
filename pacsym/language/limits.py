"""The limits on what the reader takes."""

MAX_NESTING = 100  # of brackets, and of bound variables
MAX_DEPTH = 400  # of a term; each operand of a long sum or product adds one
MAX_SIZE = 20_000  # symbols in a term, once its definitions are expanded
MAX_CORE_SIZE = 200_000  # and once its operators are unfolded too: `Var(X)` has X twice
MAX_CORE_DEPTH = 1_000  # likewise: each entry of `[1, 2, 3]` adds one
MAX_TYPE_SIZE = 50  # names in a type: `set(map(int, T))` has four
MAX_NUMERAL_SIZE = 10**18  # of a vector, or of a side of a matrix
MAX_TOKENS = 50_000  # in a line, with those that continue it
MAX_DIGITS = 1_000  # in a number, and the largest exponent in `1e-17`
MAX_NAME_LENGTH = 200
MAX_USE_DEPTH = 50
# A file may spend this many symbols on expanding definitions, and some more for each of its characters.
EXPANSION_ALLOWANCE = 500_000
EXPANSION_PER_CHARACTER = 10
