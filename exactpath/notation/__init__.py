"""Numbers and formulas as text, LaTeX and JSON; escaping of users' text."""
