"""The tour and its lessons."""
