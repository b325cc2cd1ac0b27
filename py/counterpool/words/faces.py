"""Faces in words."""

from counterpool.rules.game import Game
from counterpool.rules.pools import Pool
from counterpool.validation.errors import series
from counterpool.words.numbers import plain_number, signed

BLANK = "-"


def typed_face(pool: Pool, face: int) -> str:
    """A face as it is typed: its number, or the letters of its symbols."""
    return (pool.symbols[face - 1] or BLANK) if pool.symbols else str(face)


def shown_face(pool: Pool, face: int) -> str:
    """The number on a face, with its sign if the die has faces below 0."""
    return signed(face) if min(pool.faces) < 0 else plain_number(face)


def face_name(game: Game, pool: Pool, face: int) -> str:
    """A face in words, such as "4" or "Success and Advantage"."""
    if not pool.symbols:
        return shown_face(pool, face)
    names = {tally.letter: tally.name for tally in game.tallies}
    return series(names[letter] for letter in pool.symbols[face - 1]) if pool.symbols[face - 1] else "blank"


def some_faces(pool: Pool, faces: list[int]) -> str:
    """A choice of faces in words, such as "a 4, 5 or 6"."""
    if not faces:
        return "no face"
    if pool.symbols:
        return f"the face {series(dict.fromkeys(typed_face(pool, face) for face in faces), 'or')}"
    if len(faces) > 3 and faces[-1] - faces[0] == len(faces) - 1:
        return f"any face from {faces[0]} to {faces[-1]}"
    article = "an" if faces[0] in (8, 11, 18) or 80 <= faces[0] <= 89 else "a"
    return f"{article} {series((shown_face(pool, face) for face in faces), 'or')}"
