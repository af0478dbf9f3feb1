"""What the bot keeps on disk. The database is the truth; models are built from it."""
