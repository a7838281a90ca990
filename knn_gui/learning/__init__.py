"""The mathematics: plain functions of arrays. No Qt, no threads, no files."""
