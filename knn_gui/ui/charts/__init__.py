"""The charts of the pages and of the report."""
