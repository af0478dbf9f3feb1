"""`python -m markov`."""
