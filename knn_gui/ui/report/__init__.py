"""The report, for a reader who was not there."""
