"""The open project: where it came from, its changes, and keeping it safe."""
