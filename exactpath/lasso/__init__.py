"""Point solutions, paths, ties and the worst case."""
