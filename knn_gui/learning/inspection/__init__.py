"""All that can be said of one row, or of a few: who its neighbors are, how they differ, and what would change."""
