"""Stage 7: the files that an exam becomes, and those of an earlier exam."""
