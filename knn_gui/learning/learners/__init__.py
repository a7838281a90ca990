"""The ways to learn a metric, and what they share."""
