"""Rationals, intervals and real roots; the only conversion between Fraction and FLINT."""
