"""From values in the data's own units to points."""
