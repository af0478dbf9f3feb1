"""What worker threads do with a `Snapshot`. Each takes and gives plain text."""
