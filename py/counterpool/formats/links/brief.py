"""The compact link format, which packs a roll into as few bytes as possible for a chat.

Ids, the time, the clocks and the faces are spelled in half-bytes, and the sizes that the faces give are left out. The
rest is the JSON of any other link, deflated against words that both ends know.
"""

import re
from datetime import datetime, timedelta, timezone

from counterpool.formats.links import packed
from counterpool.formats.rules import read_game
from counterpool.formats.setups import game_as_rolled, read_setup
from counterpool.play.table.rules import Rules
from counterpool.rules.game import Game
from counterpool.validation.errors import CounterpoolError
from counterpool.validation.fields import Data, Fields, filled

VERSION = 5
VERSIONS = ("3", "5")  # that are read
_IDS = ("id", "challenge", "scene", "foe", "origin")
_LONGEST = 255  # half-bytes in one field
_DAY = 24 * 60  # minutes, which keep a time zone above 0
_ZONE = 3  # half-bytes, after which its field has the stamp

# Part of the format: with any other words, no link that has been sent could be read.
_KNOWN_WORDS = (
    b"Strength Intellect Presence Stamina Willpower Composure Agility Wits Manipulation Power Reserves Finesse "
    b'"game":{"notation":"2d6+"},"throws":[{"faces":{"throws":[]}},{"faces":{"dice":[]},"again":{"dice":[]},"by":"game"}]'
    b'"game":"vampire-5""blades""trophy""storyteller-20""chronicles""shadowrun-5""year-zero""genesys""fate""neon-city"'
    b'"burning-wheel""ubiquity""dont-rest-your-head","dice":{"difficulty":},"typed":["order","stat","chaos","pain"],'
    b'"talents":[{"effect":"misses","pool":"stat","value":1}],"rival":true},"owner":"circumstances"},"owner":"helper"},'
    b'{"clock":,"undone":},"kind":"marked","track":{"id":"harm","name":"Harm","size":3},"boxes":-1,"by-hand":true},'
    b'"boxes":1,"cause":"","kind":"changed","thing":"character","edits":[["traits//spent",true]]},["traits//value",'
    b'"before":[{"clock":"after":[{"clock":,"kind":"slid","steps":{"pools/order":-1,"pools/chaos":1},"roll":true}]'
    b',"numbers":{"pools/order":3,"pools/chaos":0,"stats/Power":3,"stats/Reserves":3,"stats/Finesse":3,'
    b'"tracks/harm/name":"Harm","tracks/harm/size":3,"tracks/harm/filled":1}}'
    b'{"game":"fringe","setting":"pulp","name":"Difficulty","value":-3,"owner":"difficulty"}],"outcome":"critical-failure"'
    b',"terms":[{"name":"","value":1},{"name":"","value":2},{"name":"","value":3}],"outcome":"failure","call":'
    b'{"game":"order-chaos","setting":"noir","name":"The ","who":"The ","stat":"","bonus":1,"automatic":1,'
    b'"outcome":"success"}'
)


def pack(data: Data) -> str:
    rest = dict(data)
    fields = [rest.pop(key) if re.fullmatch(r"[0-9a-f]+", rest.get(key, "")) else "" for key in _IDS]
    fields += [*_take_time(rest, data["id"]), _take_counts(rest), *_take_faces(rest)]
    digits = f"{len(fields):02x}" + "".join(f"{len(field):02x}{field}" for field in fields)
    head = bytes.fromhex(digits + "0" * (len(digits) % 2))
    return packed.seal(head + packed.deflate(rest, _KNOWN_WORDS), VERSION)


def unpack(token: str) -> Data:
    body = packed.unseal(token)
    try:
        fields, used = _split(body.hex())
        rest = Fields(packed.inflate(body[used:], _KNOWN_WORDS), None).data
        ids, (seconds, zone, *faces) = fields[: len(_IDS)], fields[len(_IDS) :]
        carried = filled(dict(zip(_IDS, ids, strict=True))) | _time(seconds, zone, ids[0])
        if token.lstrip("-").startswith(str(VERSION)):  # Version 3 has no such field.
            counts, *faces = faces
            carried |= _counts(counts)
    except CounterpoolError:
        raise
    except (ValueError, OverflowError, OSError):
        raise CounterpoolError(packed.GARBLED) from None
    return rest | carried | _faces(rest, faces)


def _split(digits: str) -> tuple[list[str], int]:
    """The fields at the start, and how many bytes they take."""
    fields, at = [], 2
    for _ in range(int(digits[:2], 16)):
        end = at + 2 + int(digits[at : at + 2], 16)
        fields.append(digits[at + 2 : end])
        at = end
    return fields, (at + 1) // 2


def _take_time(rest: Data, roll_id: str) -> list[str]:
    """Move the time and the stamp into two fields. The seconds are left out where the roll's id gives them."""
    moment = datetime.fromisoformat(rest["time"])
    offset = moment.utcoffset()
    if offset is None or offset.seconds % 60 or not 1970 < moment.year < 3000:
        return ["", ""]
    del rest["time"]
    zone = f"{offset // timedelta(minutes=1) + _DAY:0{_ZONE}x}"
    stamp = f"{rest.pop('stamp'):x}" if "stamp" in rest else ""
    seconds = f"{int(moment.timestamp()):x}"
    return ["" if seconds == _seconds_in(roll_id) else seconds, zone + stamp]


def _seconds_in(roll_id: str) -> str:
    """The time that a roll's id starts with. An id of any other shape gives none."""
    return f"{int(roll_id[:11], 16) // 1000:x}" if re.fullmatch(r"[0-9a-f]{19}", roll_id) else ""


def _time(seconds: str, zone_and_stamp: str, roll_id: str) -> Data:
    if not zone_and_stamp:
        return {}
    zone, stamp = zone_and_stamp[:_ZONE], zone_and_stamp[_ZONE:]
    offset = timezone(timedelta(minutes=int(zone, 16) - _DAY))
    time = datetime.fromtimestamp(int(seconds or _seconds_in(roll_id), 16), offset).isoformat()
    return filled({"time": time, "stamp": int(stamp or "0", 16)})


def _take_counts(rest: Data) -> str:
    """Move the round and the reply's clocks into one field, each after a half-byte that gives its length."""
    counts = (f"{count:x}" if count else "" for count in (rest.pop("call", 0), *rest.pop("clock", ())))
    return "".join(f"{len(count):x}{count}" for count in counts)


def _counts(field: str) -> Data:
    counts = []
    while field:
        end = 1 + int(field[0], 16)
        counts.append(int(field[1:end] or "0", 16))
        field = field[end:]
    call, *clocks = counts
    return filled({"call": call, "clock": clocks})


def _game_in(rest: Data) -> Game:
    fields = Fields(rest, None)
    return game_as_rolled(fields, fields.read("game", read_game))


def _take_faces(rest: Data) -> list[str]:
    """Move the faces into one field for each pool, if every pool is there and each face fits a half-byte."""
    pools, faces = _game_in(rest).pool_ids, rest.get("faces", {})
    fits = all(len(dice) <= _LONGEST and all(0 <= face < 16 for face in dice) for dice in faces.values())
    if not pools or list(faces) != pools or not fits:
        return []
    dice, usual = rest.pop("dice", {}), _dice_behind(rest, rest.pop("faces"))
    unusual = {key: dice.get(key, 0) for key in usual | dice if dice.get(key, 0) != usual.get(key)}
    rest |= filled({"dice": unusual})
    return ["".join(f"{face:x}" for face in faces[pool]) for pool in pools]


def _faces(rest: Data, fields: list[str]) -> Data:
    if not fields:
        return {}
    pools = _game_in(rest).pool_ids
    faces = {pool: [int(digit, 16) for digit in field] for pool, field in zip(pools, fields, strict=False)}
    return {"faces": faces, "dice": _dice_behind(rest, faces) | Fields(rest, None).table("dice", "").data}


def _dice_behind(rest: Data, faces: dict[str, list[int]]) -> dict[str, int]:
    """The unnamed dice that each pool's faces imply, assuming that no dice explode or stand in for others."""
    game = _game_in(rest)
    named = read_setup(Fields({"terms": rest.get("terms", [])}, None), Rules(game.basic))
    return {pool.id: len(faces.get(pool.id, ())) - named.named_dice(pool) for pool in game.pools}
