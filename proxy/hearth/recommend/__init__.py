"""Recommendations, all computed on the device."""
