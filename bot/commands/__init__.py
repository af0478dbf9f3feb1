"""One file for each thing that a member does: plain values in, a Reply out."""
