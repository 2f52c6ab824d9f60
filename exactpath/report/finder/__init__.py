"""The search for small integer data with a wanted property."""
