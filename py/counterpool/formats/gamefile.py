"""Game files: the TOML text of a game."""

import json
import re
import tomllib
from collections.abc import Mapping

from counterpool.formats.gamedata.reading import game_from_data
from counterpool.formats.gamedata.writing import game_to_data
from counterpool.rules.game import Game
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError, quote
from counterpool.validation.fields import Data

MAX_BYTES = 100_000
MAX_DEPTH = 10  # of the tables and lists whose keys are folded. No game goes deeper.
MAX_NESTING = 20  # of brackets, or of the parts of a key. Far more would cost the TOML reader its stack or its memory.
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
_CODE_FENCE = re.compile(r"^[ \t]*(```+|~~~+)(?P<language>[^\n]*)\n?(?P<code>.*?)(?:\1[ \t]*$|\Z)", re.M | re.S)
_LONG_KEY = re.compile(rf"(?:\.[^.=,\[\]{{}}\n]*){{{MAX_NESTING}}}")


def read_game(data: bytes, *, is_built_in: bool = False) -> Game:
    text = _repaired(_out_of_any_fence(checks.file_text(data, WHAT, MAX_BYTES)))
    _check_the_nesting(text)
    try:
        parsed = tomllib.loads(text)
    except ValueError as error:
        raise CounterpoolError(_syntax_message(str(error), text)) from None
    return game_from_data(_folded(parsed), is_built_in=is_built_in)


def game_from_mapping(mapping: Mapping[str, object]) -> Game:
    """A game from the keys and values of a game file."""
    return game_from_data(_folded(mapping))


def _outline(text: str) -> str:
    """The text with only the line ends that TOML itself sees. Those inside strings become spaces."""
    return _STRING_OR_COMMENT.sub(lambda quoted: quoted[0].replace("\n", " "), text)


def _out_of_any_fence(text: str) -> str:
    """The code in a Markdown fence, on the lines where it was, or else the whole text."""
    fences = list(_CODE_FENCE.finditer(_outline(text)))
    fences = [fence for fence in fences if fence["language"].strip().lower() == "toml"] or fences
    if len(fences) > 1:
        raise CounterpoolError(f"This file has {len(fences)} blocks of code. Keep only the one with the game.")
    if not fences or not fences[0]["code"].strip():  # That is a closing fence, copied without its opening.
        return text[: fences[0].start()] if fences else text
    start, end = fences[0].span("code")
    return "\n" * text.count("\n", 0, start) + text[start:end]


def _check_the_nesting(text: str) -> None:
    unquoted = _STRING_OR_COMMENT.sub(lambda quoted: "\n" * quoted[0].count("\n"), text)
    depth = 0
    for number, line in enumerate(unquoted.split("\n"), 1):
        if _LONG_KEY.search(line):
            raise CounterpoolError(f"Line {number}: A key may have at most {MAX_NESTING} parts with dots between them.")
        for bracket in re.findall(r"[][{}]", line):
            depth += 1 if bracket in "[{" else -1
            if depth > MAX_NESTING:
                raise CounterpoolError(f"Line {number}: Brackets may go at most {MAX_NESTING} deep. Is one left open?")


def _repaired(text: str) -> str:
    """Fix common slips in a game file's text. A line that starts inside a quoted string is left alone."""
    lines, start = [], 0
    for length in map(len, _outline(text).split("\n")):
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
    if isinstance(value, list | tuple) and depth < MAX_DEPTH:
        return [_folded(item, depth + 1) for item in value]
    if not isinstance(value, Mapping) or depth >= MAX_DEPTH:
        return value
    table: Data = {}
    for written, item in value.items():
        key = str(written).strip().lower().replace("_", "-")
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
        if isinstance(value, dict) and (not path or key == "rules"):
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
