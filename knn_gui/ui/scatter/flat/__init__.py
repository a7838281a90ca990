"""The views in a plane: the Map and Clusters."""
