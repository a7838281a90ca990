"""Bytes of any format to a table. No Qt."""
