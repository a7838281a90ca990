"""Files to tables to datasets, and tables back to files. No Qt."""
