"""Speed and memory of the library and its command line, beside the peers."""
