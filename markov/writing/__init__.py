"""Text for people to read: drafts, and choosing among them."""
