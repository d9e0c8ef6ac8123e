"""Reads the chains of inequalities in LaTeX and Markdown notes. TeX is never run."""
