"""The model and the repair rule as Princeton's COS 126 sets them."""
