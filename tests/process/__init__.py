"""An unmodified `python -m bot`, over real sockets, against the stand-in."""
