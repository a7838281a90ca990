"""Table's gallery: the rows as pictures, on a shelf for each class."""
