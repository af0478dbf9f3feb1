"""How well the writer reads and how long it takes, beside markovify."""
