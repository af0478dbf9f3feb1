"""All that imports discord."""
