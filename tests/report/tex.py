"""Compile LaTeX, and refuse whatever runs off the page."""

import re
import shutil
import subprocess

import pytest

needs_tex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")


def faults(folder, source):
    """Return pdflatex's errors, overfull boxes and missing characters, and keep main.pdf."""
    (folder / "main.tex").write_text(source, encoding="ascii")
    flags = ["-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape"]
    run = subprocess.run(["pdflatex", *flags, "main.tex"], cwd=folder, capture_output=True)
    log = (folder / "main.log").read_text(errors="replace")
    found = re.findall(r"^(?:!|Overfull|Missing character).*\n.*", log, re.MULTILINE)
    return found or [log[-500:]] * bool(run.returncode)


def host(folder, fragments, options="", width=None):
    """Return a user's article that inputs some fragments."""
    for name, text in fragments.items():
        (folder / f"{name}.tex").write_text(text, encoding="ascii")
    return "\n".join(
        [
            rf"\documentclass[{options}]{{article}}\usepackage{{amsmath,booktabs,tikz}}",
            rf"\setlength{{\textwidth}}{{{width}em}}" if width else "",
            r"\begin{document}",
            *(rf"\input{{{name}}}" for name in fragments),
            r"\end{document}",
        ]
    )
