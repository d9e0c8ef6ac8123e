"""From the tokens of a formula to nodes, which say how it looks on the page."""
