"""Drawing characters from the exact model of one order."""
