"""Measures knn-gui beside its peers. `./run bench` runs all of it."""
