"""What an operator does from the command line, without connecting to Discord."""
