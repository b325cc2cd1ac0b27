"""Random tables: lists of rows, one of which the dice pick."""
