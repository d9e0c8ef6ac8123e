"""Ways to turn a goal into easier ones, one a file. Each returns a proof or raises Stuck."""
