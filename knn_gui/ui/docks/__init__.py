"""The left docks: the data, and the parameters."""
