"""Tracks and consequences in words."""

from collections.abc import Iterable

from counterpool.play.campaign.consequences import Bearer, Consequence
from counterpool.play.campaign.tracks import CLOCK, HARM, Track
from counterpool.rules.game import Game
from counterpool.rules.sheet import Look
from counterpool.rules.triggers import When
from counterpool.words.numbers import signed

BEARERS = {Bearer.ROLLER: "The roller", Bearer.OPPONENT: "The opponent", Bearer.SCENE: "The scene"}
HARM_NAME, CLOCK_NAME = "Harm", "Clock"
WHEN = {When.ALWAYS: "Any outcome", When.SUCCESS: "A success", When.FAILURE: "A failure"}


def level(track: Track) -> str:
    return str(track.filled) if track.look is Look.COUNTER else f"{track.filled} of {track.size}"


def levels(tracks: Iterable[Track]) -> str:
    return ", ".join(f"{track.name} {level(track)}" for track in tracks)


def whose(holder: str, track: Track) -> str:
    """A track with its holder's name, such as "Ann’s harm"."""
    is_a_common_noun = track.name.lower() in (CLOCK, HARM)
    return f"{holder}’s {track.name.lower() if is_a_common_noun else track.name}"


def is_full(holder: str, track: Track) -> str:
    return f"{whose(holder, track)} is full."


def triggers(game: Game) -> dict[tuple[str, bool], str]:
    """All that a consequence can follow from, by its id and whether it is a flag."""
    pools = {(pool, False): f"{game.pool(pool).name} dominates" for pool in game.contenders}
    return pools | {(flag.id, True): f"{flag.name} comes up" for flag in game.flags}


def consequence_rule(consequence: Consequence, game: Game) -> str:
    trigger = triggers(game).get((consequence.trigger, consequence.is_flag), "something that this game lacks happens")
    only = "" if consequence.when is When.ALWAYS else f" in {WHEN[consequence.when].lower()}"
    bearer = BEARERS[consequence.bearer].lower()
    return f"When {trigger}{only}: {signed(consequence.boxes)} {consequence.track} for {bearer}."
