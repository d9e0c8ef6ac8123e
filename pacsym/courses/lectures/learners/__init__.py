"""The algorithms of the lectures, which the finite checks and the simulations run."""
