"""One module per file format. Each turns bytes into rows of cells."""
