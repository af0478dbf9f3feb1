"""What commands are made of: their descriptions, requests and sources."""
