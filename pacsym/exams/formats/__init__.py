"""Stage 6: an exam as PDF, LaTeX, Moodle XML, QTI and JSON."""
