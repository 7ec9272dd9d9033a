"""Guesses the layout of delimited text from its first lines. It needs no Spark."""
import csv
import re
from typing import List, NamedTuple, Optional

SEPARATORS = {"\t": "tabs", "::": "double colons", ",": "commas", ";": "semicolons", "|": "bars", " ": "spaces"}
# A quoted cell, or NetworkX's attributes.
ENCLOSED = r'"[^"]*"|\{.*\}'
STAND_IN = "\x1f"


class Layout(NamedTuple):
    separator: str
    width: int
    # The header's cells, if there is one.
    names: Optional[List[str]]
    # The header's line, and any titles above it.
    heading: List[str]


def is_number(text):
    return re.fullmatch(r"\s*[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?\s*", text) is not None


def best_named(names, patterns, taken=()):
    """The position of the name that fits the earliest pattern, or None."""
    plain = [re.sub(r"[\W_]", "", name.lower()) for name in names]
    fits = (at for pattern in patterns for at, name in enumerate(plain) if re.search(pattern, name))
    return next((at for at in fits if at not in taken), None)


def guess_separator(lines):
    """The one that the most lines hold. Ids hold spaces too, so any other that over half hold comes first."""
    bare = [re.sub(ENCLOSED, "_", line).strip() for line in lines]
    held = {one: sum(one in line for line in bare) for one in SEPARATORS}
    common = [one for one in held if one != " " and 2 * held[one] > len(lines)]
    return max(common or held, key=held.get)


def cells_of(line, separator):
    if separator == " ":
        line = re.sub(r"[ \t]+", " ", line.strip())
    # The csv module takes only one character.
    cells = next(csv.reader([line.replace(separator, STAND_IN)], delimiter=STAND_IN, skipinitialspace=True))
    return [cell.replace(STAND_IN, separator).strip() for cell in cells]


def is_header(first, rest, location, roles):
    given = [location.get(role["key"]) for role in roles]
    if any(isinstance(column, str) and column in first and not is_number(column) for column in given):
        return True
    # Each file of a folder has its own header.
    rest = [row for row in rest if row != first]
    # "v1" and "node2" name columns, unless the ids below are numbered in the same way.
    numbered = {re.sub(r"\d+", "0", cell) for row in rest for cell in row if re.search(r"\d", cell)}
    words = [cell for cell in first if len(cell) > 1 and re.sub(r"\d+", "0", cell) not in numbered]
    if any(best_named(words, role["names"]) is not None for role in roles):
        return True
    recurs = any(cell in first for row in rest for cell in row if cell)
    return not recurs and not any(map(is_number, first)) and any(is_number(cell) for row in rest[:1] for cell in row)


def guess_layout(lines, location, roles):
    """What `location` gives is not guessed."""
    separator = location.get("separator") or guess_separator(lines)
    rows = [cells_of(line, separator) for line in lines]
    top = next((at for at, row in enumerate(rows) if any(row[1:])), 0)
    first, header = rows[top], location.get("header")
    if header is None:
        header = is_header(first, rows[top + 1 :], location, roles)
    return Layout(separator, len(first), first if header else None, lines[: top + 1] if header else [])
