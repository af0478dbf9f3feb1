"""Making the C library give freed memory back, so that the process follows the model budget."""

import ctypes
import platform

_M_MMAP_THRESHOLD = -3
_M_ARENA_MAX = -8
_MAPPED_FROM_BYTES = 128 * 1024


def limit_fragmentation() -> None:
    """Call before any thread starts. Only glibc has these settings, or needs them."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        # Each thread would get a heap of its own, whose free space no other thread can use.
        mallopt(_M_ARENA_MAX, 1)
        # Left alone, the threshold rises to 32 MB, and smaller models stay in the heap when freed.
        mallopt(_M_MMAP_THRESHOLD, _MAPPED_FROM_BYTES)
