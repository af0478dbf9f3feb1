"""Plain text made fit to write from."""
