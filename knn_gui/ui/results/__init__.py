"""The tabs of the results pane."""
