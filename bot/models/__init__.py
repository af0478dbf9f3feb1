"""Models in memory, their budget, and the work done on them off the event loop."""
