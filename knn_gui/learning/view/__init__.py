"""What the plots show, as plain arrays: projections, explanations, balls and decision regions."""
