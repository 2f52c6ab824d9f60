"""Regularised logistic regression: proven enclosures, and the paper's approximate paths."""
