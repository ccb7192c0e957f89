"""Whole studies, each in one call."""
