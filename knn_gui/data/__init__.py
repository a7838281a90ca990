"""A table, what its columns are for, and the dataset that they make. No Qt."""
