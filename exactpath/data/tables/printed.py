"""Arrays as R, Julia, MATLAB and NumPy print them, rewritten as plain rows."""

import re

_R_VECTOR_LINE = re.compile(r" *\[(\d{1,9})\] (.*)")
_R_SPARSE_TITLE = re.compile(r"\d+ x \d+ sparse Matrix of class .*")
_LITERAL = re.compile(
    r"\s*(?:[\w.]+\s*(?:=|<-)\s*)?(?:(?:array\()?\[(.*)\]\)?|c\((.*)\));?\s*", re.DOTALL
)


def _r_vector(text: str) -> str | None:
    """R starts each line with the position of its first entry, which must agree."""
    entries: list[str] = []
    for line in text.strip().split("\n"):
        match = _R_VECTOR_LINE.fullmatch(line)
        if not match or int(match[1]) != len(entries) + 1:
            return None
        entries += match[2].split()
    return "\n".join(entries) + "\n"


def without_brackets(text: str) -> str | None:
    r"""Return an array's rows with spaces between entries, or None if the text is no array.

    >>> without_brackets("b = [1 2; 3 4];").splitlines(), without_brackets("[1] 5 6\n[3] 7").split()
    (['1 2', ' 3 4'], ['5', '6', '7'])
    """
    if (vector := _r_vector(text)) is not None:
        return vector
    if _R_SPARSE_TITLE.match(text):
        return f"# {text}"
    match = _LITERAL.fullmatch(text)
    if not match:
        return None
    body = (match[1] or match[2] or "").strip()
    if re.search(r"(?:^|[,\[])\s*,", body):
        return None  # an entry is missing, which spaces would hide
    if body.startswith("["):  # a list of rows, each of which may be wrapped
        body = re.sub(r"\]\s*,?\s*\[", ";", body.replace("\n", " ")).strip("[] ")
    elif ";" not in body and ("," in body or not _is_rectangular(body)):
        body = body.replace("\n", " ")  # one wrapped vector
    return body.replace(",", " ").replace(";", "\n") + "\n"


def _is_rectangular(body: str) -> bool:
    return len({len(line.split()) for line in body.split("\n")}) == 1
