"""Which model answers here, within the memory budget and off the event loop."""
