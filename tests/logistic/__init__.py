"""Tests of logistic regression."""
