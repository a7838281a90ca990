"""The results pane while the rows are being labelled: how far that is, and the selected row's card."""
