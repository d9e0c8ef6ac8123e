"""Stage 1: the exam file, the roster and the seed."""
