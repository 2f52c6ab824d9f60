"""Instances, conventions, kernels, tables and bundled data."""
