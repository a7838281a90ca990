"""The saved project: a versioned zip of JSON and arrays. docs/project-format.md describes it."""
