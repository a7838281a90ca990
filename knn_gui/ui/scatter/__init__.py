"""The center of the window: the 3D scatter and the Map, which draw one stage."""
