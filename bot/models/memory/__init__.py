"""Which models are in memory: building them inside the budget, and keeping them current."""
