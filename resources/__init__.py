"""Samples, icons and translations, installed as `knn_gui.resources`."""
