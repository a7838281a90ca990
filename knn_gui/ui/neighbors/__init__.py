"""The views with the selected row at their center: Neighbors on Explore, and the Close-up on Learn."""
