"""Tuning across instances, shattering, and sample sizes."""
