"""How terms are written: as .deriv text, LaTeX, Typst and SymPy."""
