"""What the plots show, as plain arrays: projections, balls and decision regions."""
