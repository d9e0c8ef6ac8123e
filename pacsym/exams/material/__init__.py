"""Stage 2: the statements to ask about, pleasant points at which to try them, and their certification."""
