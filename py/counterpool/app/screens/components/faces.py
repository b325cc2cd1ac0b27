"""One die, ready to be drawn, with what it counted for."""

from enum import StrEnum
from typing import NamedTuple

from counterpool.notation.adding import Die
from counterpool.notation.expression import LikeDice
from counterpool.rules.faces import FaceTable
from counterpool.rules.game import Game
from counterpool.rules.pools import HITS, Pool
from counterpool.words.faces import face_name, shown_face
from counterpool.words.numbers import count, plain_number, signed

MOST_PIPS = 6
SHAPES = {2: "coin", 3: "d6", 4: "d4", 5: "d6", 6: "d6", 8: "d8", 10: "d10", 12: "d12", 20: "d20", 100: "d10"}
# Where a face's symbols stand in its 40 by 40 square, by how many there are: left, top and size.
SPOTS = (
    (),
    ((7, 7, 26),),
    ((4, 4, 18), (18, 18, 18)),
    ((12, 3, 16), (4, 19, 16), (20, 19, 16)),
    ((4, 4, 15), (21, 4, 15), (4, 21, 15), (21, 21, 15)),
)


class DominanceRole(StrEnum):
    """A die's part in deciding dominance."""

    NONE = ""
    LEVEL = "level"  # with the runner-up's, so that the next were compared
    DECIDES = "decides"
    BEATEN = "beaten"


class Face(NamedTuple):
    """One die as it is drawn: `pips`, or else `symbols` and `text`.

    A `hit` is solid, and one that `is_idle` struck out.
    """

    name: str
    text: str = ""
    pips: int = 0
    symbols: tuple[tuple[str, tuple[int, int, int]], ...] = ()
    hit: bool = False
    note: str = ""  # written under it
    said: str = ""  # only to a screen reader, where the drawing says it to others
    explodes: bool = False
    is_idle: bool = False
    place: int = 0
    is_chosen: bool | None = None  # None for a die that cannot be chosen
    shape: str = "d6"
    part: DominanceRole = DominanceRole.NONE

    @property
    def label(self) -> str:
        decided = "decided dominance" if self.part is DominanceRole.DECIDES else ""
        return ", ".join(filter(None, [self.name, self.said, self.note, decided]))

    def noting(self, note: str) -> "Face":
        return self._replace(note=f"{self.note} {note}".strip())

    def idle(self, note: str = "", said: str = "") -> "Face":
        return Face(self.name, self.text, self.pips, self.symbols, note=note, said=said, is_idle=True, shape=self.shape)


class Symbol(NamedTuple):
    """An entry in the key to symbol dice."""

    shape: str
    name: str
    letter: str


def key_to(game: Game, letters: str | None = None) -> list[Symbol]:
    """The key to all of a game's symbols, or only to those with these letters."""
    symbols = [Symbol(tally.shape, tally.name, tally.letter) for tally in game.tallies if tally.letter]
    return [symbol for symbol in symbols if letters is None or symbol.letter in letters]


def shape_of(sides: int) -> str:
    """The shape in which a die is drawn. One that no shop sells is drawn round."""
    return SHAPES.get(sides, "coin")


def face_of(game: Game, pool: Pool, table: FaceTable, number: int) -> Face:
    face = Face(face_name(game, pool, number), shape=shape_of(pool.die))
    if pool.symbols:
        shapes = {tally.letter: tally.shape for tally in game.tallies}
        letters = pool.symbols[number - 1]
        symbols = tuple(zip(map(shapes.__getitem__, letters), SPOTS[len(letters)], strict=True))
        face = face._replace(symbols=symbols, hit=bool(letters))
    elif pool.is_numbered and face.shape == "d6":
        face = face._replace(pips=number)
    else:
        face = face._replace(text=shown_face(pool, number))

    for tally_id, amounts in table.tallies.items():
        tally, amount = game.tally(tally_id), amounts.get(number, 0)
        if not amount or (tally.letter and pool.symbols):
            continue
        if tally_id != HITS:
            face = face.noting(tally.name if amount == 1 else f"{tally.name} {signed(amount)}")
        elif amount == 1:
            face = face._replace(hit=True, said="hit")
        else:
            face = face._replace(hit=amount > 0).noting(count(amount, "hit") if amount > 0 else f"{signed(amount)} hit")
    return _exploded(face) if number in table.exploding else face


def notation_faces(dice: LikeDice, die: Die) -> list[Face]:
    """One die of notation: the face that it replaced, and then each face of its explosions."""

    def plain_face(number: int) -> Face:
        text = signed(number) if dice.is_fudge else plain_number(number)
        if dice.faces == range(1, MOST_PIPS + 1):
            return Face(text, pips=number)
        return Face(text, text, shape=shape_of(len(dice.faces)))

    faces = [*(_exploded(plain_face(number)) for number in die.faces[:-1]), plain_face(die.faces[-1])]
    if not die.is_kept:
        faces = [face.idle("dropped") for face in faces]
    elif dice.counts is None:
        faces = [face._replace(hit=True) for face in faces]
    elif dice.worth(die.value):
        faces = [face._replace(hit=True, said="hit") for face in faces]
    return faces if die.replaced is None else [plain_face(die.replaced).idle("rerolled"), *faces]


def _exploded(face: Face) -> Face:
    return face._replace(explodes=True).noting("+1 die")
