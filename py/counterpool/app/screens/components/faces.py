"""One die, ready to be drawn, with what it counted for."""

from typing import NamedTuple

from counterpool.notation.dice import D6, LikeDice
from counterpool.notation.total import ThrownTerm
from counterpool.rules.faces import FaceTable
from counterpool.rules.game import Game
from counterpool.rules.pools import HITS, Pool
from counterpool.words.faces import face_name, shown_face
from counterpool.words.numbers import count, plain_number, signed

SHAPES = {2: "coin", 3: "d6", 4: "d4", 5: "d6", 6: "d6", 8: "d8", 10: "d10", 12: "d12", 20: "d20", 100: "d10"}
# Where a face's symbols stand in its 40 by 40 square, by how many there are: left, top and size.
SPOTS = (
    (),
    ((7, 7, 26),),
    ((4, 4, 18), (18, 18, 18)),
    ((12, 3, 16), (4, 19, 16), (20, 19, 16)),
    ((4, 4, 15), (21, 4, 15), (4, 21, 15), (21, 21, 15)),
)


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

    @property
    def label(self) -> str:
        return ", ".join(filter(None, [self.name, self.said, self.note]))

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


def notation_faces(term: ThrownTerm) -> list[Face]:
    """The dice of one term of notation. Each has the faces that it replaced, and then those of its explosions."""
    dice, faces = term.dice, []
    for die in term.thrown:
        faces += [face.idle("rerolled") for number in die.replaced for face in _drawn(dice, number)]
        for number, worth in zip(die.faces, term.worths(die), strict=True):
            for face in _drawn(dice, number):
                counted = _counted(dice, face, number, worth)
                exploded = _exploded(counted) if dice.explodes_on(number) else counted
                faces.append(exploded if die.is_kept else face.idle("dropped"))
    return faces


def notation_shape(dice: LikeDice) -> str:
    return "d6" if dice.digits else shape_of(len(dice.faces))


def _drawn(dice: LikeDice, number: int) -> list[Face]:
    """One face of notation, which takes two dice to show on a d66."""
    if dice.digits or dice.faces == D6:
        return [Face(digit, pips=int(digit)) for digit in str(number)]
    text = signed(number) if dice.is_fudge else plain_number(number)
    return [Face(text, text, shape=notation_shape(dice))]


def _counted(dice: LikeDice, face: Face, number: int, worth: int) -> Face:
    if dice.success is None:
        return face._replace(hit=True, note="" if worth == number else f"as {plain_number(worth)}")
    if worth < 0:
        return face.noting("−1 hit")
    return face._replace(hit=True, said="hit") if worth else face


def _exploded(face: Face) -> Face:
    return face._replace(explodes=True).noting("+1 die")
