"""A Discord bot over the `markov` package."""
