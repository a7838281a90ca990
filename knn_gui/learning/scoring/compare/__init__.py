"""Tries many settings on the same folds, and says what the results can and cannot show."""
