"""Rasters and volumes, whose vertices are their cells."""
