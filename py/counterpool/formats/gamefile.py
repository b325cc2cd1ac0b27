"""Game files: the TOML text of a game."""

import json
import re
import tomllib

from counterpool.formats.gamedata.reading import game_from_data
from counterpool.formats.gamedata.writing import game_to_data
from counterpool.rules.game import Game
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError, quote
from counterpool.validation.fields import Data

MAX_BYTES = 100_000
MAX_DEPTH = 6
WHAT = "a game file"

# People write `hits = 4-6` and `hits = 4+` without the quotes that TOML wants.
_BARE_FACES = re.compile(
    r"^([ \t]*(?:hits|explodes|keeps)[ \t]*=[ \t]*)(\d[\d \t]*[-–+,][-–+,\d \t]*?)(?=[ \t]*(#|$))", re.I
)
_LONGEST_FACES = 200
_HEADER = re.compile(r"^[ \t]*\[\[?[\w. -]+\]\]?(?=[ \t]*(#|$))")
_QUOTINGS = (
    r'"""(?:[^\\]|\\.)*?(?:"{3,5}|\Z)',  # over several lines, with escapes
    r"'''.*?(?:'{3,5}|\Z)",  # and without
    r'"(?:[^"\\\n]|\\.)*"?',  # on one line, with escapes
    r"'[^'\n]*'?",  # and without
    r"#[^\n]*",  # a comment, whose quotes open nothing
)
_STRING_OR_COMMENT = re.compile("|".join(_QUOTINGS), re.S)


def read_game(data: bytes) -> Game:
    text = _repaired(checks.file_text(data, WHAT, MAX_BYTES))
    try:
        parsed = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise CounterpoolError(_syntax_message(str(error), text)) from None
    return game_from_data(_folded(parsed))


def _repaired(text: str) -> str:
    """Fix common slips in a game file's text. A line that starts inside a quoted string is left alone."""
    # Blanking the line ends inside strings leaves only those that TOML itself sees.
    outline = _STRING_OR_COMMENT.sub(lambda quoted: quoted[0].replace("\n", " "), text)
    lines, start = [], 0
    for length in map(len, outline.split("\n")):
        first, line_end, rest = text[start : start + length].partition("\n")
        lines.append(_repaired_line(first) + line_end + rest)
        start += length + 1
    return "\n".join(lines)


def _repaired_line(line: str) -> str:
    # Web pages turn spaces into no-break ones, outside quotes too.
    line = re.sub(r"^[^\"']*", lambda start: start[0].replace("\xa0", " "), line)
    if len(line.partition("#")[0]) <= _LONGEST_FACES:
        line = _BARE_FACES.sub(r'\1"\2"', line)
    # TOML would take [[Pools]] and [[pools]] for two lists.
    return _HEADER.sub(lambda header: header[0].lower(), line)


def _folded(value: object, depth: int = 0) -> object:
    """Normalise keys as people type them: to lower case, with `-` for `_` and "colour" for "color"."""
    if isinstance(value, list) and depth < MAX_DEPTH:
        return [_folded(item, depth + 1) for item in value]
    if not isinstance(value, dict) or depth >= MAX_DEPTH:
        return value
    table: Data = {}
    for written, item in value.items():
        key = written.strip().lower().replace("_", "-")
        key = "colour" if key == "color" else key
        if key in table:
            raise CounterpoolError(f"The key {quote(written)} is given twice, in different spellings. Keep one.")
        table[key] = _folded(item, depth + 1)
    return table


def write_game(game: Game) -> str:
    return "\n".join(_lines(game_to_data(game), "")) + "\n"


def _syntax_message(fault: str, text: str) -> str:
    lines = text.rstrip().split("\n")
    place = re.search(r"at line (\d+)", fault)
    number = min(int(place[1]), len(lines)) if place else len(lines)
    line = lines[number - 1].strip()
    if text.lstrip().startswith("{"):
        return "This file is JSON, perhaps a backup. A game file is TOML."
    if "overwrite" in fault or "twice" in fault:
        fix = "This key or table is given twice. Keep one; pools and outcomes take double brackets, as in [[pools]]."
    elif re.search(r"=\s*[“”‘’„]", line):
        fix = 'Use straight quotes (") in place of curly ones.'
    elif re.search(r"=\s*(true|false|yes|no)\b", line, re.I):
        fix = "Write true or false, in small letters."
    elif bare := re.fullmatch(r"([\w-]+)\s*=\s*([^\W\d][^\"#]*)", line):
        fix = f'Text needs quotes. Did you mean {bare[1][:40]} = "{bare[2].strip()[:40]}"?'
    else:
        fix = f"{fault.partition(' (at')[0][:100]}. A line is key = value, with text in quotes and lists in brackets."
    return f"Line {number}, {quote(line)}: {fix}"


def _lines(table: Data, path: str) -> list[str]:
    """A table as TOML. For the text, numbers and flat lists that a game holds, JSON's spelling is TOML's."""
    pairs: list[str] = []
    nested: list[str] = []
    for key, value in table.items():
        if isinstance(value, dict) and not path:
            nested += ["", f"[{path}{key}]", *_lines(value, f"{path}{key}.")]
        elif isinstance(value, list) and value and isinstance(value[0], dict):
            for item in value:
                nested += ["", f"[[{path}{key}]]", *_lines(item, f"{path}{key}.")]
        else:
            pairs.append(f"{key} = {_inline(value)}")
    return pairs + nested


def _inline(value: object) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{key} = {_inline(item)}' for key, item in value.items())} }}"
    return json.dumps(value, ensure_ascii=False)
