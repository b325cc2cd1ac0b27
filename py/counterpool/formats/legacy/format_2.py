"""Migrates format 2 saves, by giving them explicit campaigns.

In format 2 every game had a first campaign without being asked, which held whatever named no other. Here each such
campaign that holds anything but rolls gets a real id, and everything in it is given that id. The new facts follow from
the old ones alone, so two devices that migrate the same saves make the same facts. The id follows from a random id
among the saves, so two people's campaigns never share one.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from itertools import permutations
from typing import NamedTuple

from counterpool.formats.entities import CAMPAIGN, CHARACTER, GAME, OPPONENT, REQUEST, SCENE
from counterpool.formats.facts import read_fact, read_stamp
from counterpool.formats.ids import SHORT_ID, id_of
from counterpool.formats.legacy import format_1
from counterpool.formats.records import MEMBERSHIP, RULES, TABLE
from counterpool.formats.rolls import result_from_data
from counterpool.formats.rules import rules_id
from counterpool.play.campaign.scenes import RollContext
from counterpool.play.facts.entity import WHOLE, Entity, fold_entity
from counterpool.play.facts.fact import Assigned, Changed, Edit, Fact, Payload, Removed, Rolled, Struck, in_force
from counterpool.play.table.roll import Roll
from counterpool.validation.errors import CounterpoolError
from counterpool.validation.fields import Data, Fields

AUTHOR = "format-2"
_BECAME = "became"  # the field of a first campaign that has the real id which it was later given
_NO_PARTY = "none"


class _OldRoll(NamedTuple):
    stamp: Fact
    id: str
    rules: str
    campaign: str
    character: str
    challenge: str
    dice: str  # a digest of its first throw


class OldSaves:
    """Gathers what the migration needs from the saves' facts, without keeping their rolls."""

    def __init__(self) -> None:
        self.histories: dict[str, list[Fact]] = defaultdict(list)
        self.rolls: list[_OldRoll] = []

    def add(self, data: object) -> None:
        with suppress(CounterpoolError):
            fields = Fields(data, None)
            if fields.data.get("kind") == "rolled":
                roll = fields.table("roll", "")
                campaign, character, challenge = (roll.text(key, "") for key in ("campaign", "character", "challenge"))
                dice = id_of([throw.data.get("faces") for throw in roll.tables("throws", "", 100)][:1])
                stamp, rules = read_stamp(fields), fields.text("rules")
                self.rolls.append(_OldRoll(stamp, roll.text("id"), rules, campaign, character, challenge, dice))
            elif fields.data.get("kind") in ("changed", "removed", "retracted"):
                fact = read_fact(data, lambda _: None)
                self.histories[fields.data["about"][0]].append(fact)


class Migration:
    """Works out the `facts` and `records` to add to format 2 saves.

    `here` looks up the entities already on the device that restores them.
    """

    def __init__(self, saves: OldSaves, records: Mapping[str, Data], here: Callable[[str], Entity]) -> None:
        self.facts: list[Fact] = []
        self.records: dict[str, Data] = {}
        self._histories = saves.histories
        self._entities = {key: fold_entity(history) for key, history in saves.histories.items()}
        self._rolls = sorted(saves.rolls, key=lambda roll: (roll.stamp.clock, roll.id))
        self._old_records = records
        self._here = here
        self._played = dict(self._when_each_game_was_played())
        self._homes = dict(self._entities_in_first_campaigns())  # the game of each
        self._roll_homes = dict(self._rolls_in_first_campaigns())
        games = {*self._homes.values(), *self._roll_homes.values(), *self._games_with_first_campaigns()}
        self._campaigns = {game_id: self._campaign_for(game_id) for game_id in sorted(games)}
        self._place_entities()
        self._place_rolls()
        self._log_replies()
        self._place_tables()

    def _entity(self, entity_id: str) -> Entity:
        return self._entities.get(entity_id, Entity())

    def _of_kind(self, kind: str) -> Iterator[tuple[str, Entity]]:
        return ((key, entity) for key, entity in sorted(self._entities.items()) if entity.kind == kind)

    def _is_real(self, campaign_id: object) -> bool:
        campaign = self._entity(str(campaign_id))
        return campaign.exists and campaign.kind == CAMPAIGN.name and bool(campaign.value("game"))

    def _real_first(self, game_id: str) -> str:
        became = str(self._entity(CAMPAIGN.key(game_id)).value(_BECAME))
        return became if self._is_real(became) and self._entity(became).value("game") == game_id else ""

    def _games_with_first_campaigns(self) -> list[str]:
        return [key.partition(":")[2] for key, _ in self._of_kind(CAMPAIGN.name) if ":" in key]

    def _game_of_roll(self, roll: _OldRoll) -> str:
        """The id of a roll's game, which notation has none of."""
        return _game_id(self._old_records.get(roll.rules, {}).get("data"))

    def _when_each_game_was_played(self) -> list[tuple[str, int]]:
        made = [(key.partition(":")[2], game.changed.clock) for key, game in self._of_kind(GAME.name) if game.changed]
        rolled = [(self._game_of_roll(roll), roll.stamp.clock) for roll in self._rolls]
        return sorted(made + rolled, key=lambda played: played[1])

    def _home_game(self, game_id: str) -> str:
        """The game in whose first campaign something of this game was last seen: itself, or a house rule of it."""
        own = self._entity(GAME.key(game_id))
        if own.gone and (base := _table(own.value(WHOLE)).get("based-on")):
            game_id = str(base)
        games = ((key, _table(game.value(WHOLE))) for key, game in self._of_kind(GAME.name) if game.exists)
        house_rules = [key.partition(":")[2] for key, game in games if game.get("based-on") == game_id]
        return max([game_id, *house_rules], key=lambda key: (bool(self._real_first(key)), self._played.get(key, -1)))

    def _entities_in_first_campaigns(self) -> Iterator[tuple[str, str]]:
        for key, entity in sorted(self._entities.items()):
            named = entity.value("campaign")
            if named == _NO_PARTY or self._is_real(named) or entity.value("scene"):
                continue
            if entity.kind in (CHARACTER.name, OPPONENT.name):
                game_id = self._home_game(str(entity.value("game")))
                if entity.kind == OPPONENT.name or not self._is_live(self._real_first(game_id)):
                    yield key, game_id
            elif entity.kind == REQUEST.name and not self._campaign_of_replies(key):
                yield key, self._home_game(_game_id(entity.value(WHOLE)))

    def _is_live(self, campaign_id: str) -> bool:
        """Whether a campaign had a live table, whose party was only those who named it."""
        record = self._old_records.get(MEMBERSHIP.key(campaign_id))
        return record is not None and not _table(record.get("data")).get("has_left")

    def _campaign_of_replies(self, challenge_id: str) -> str:
        named = [roll.campaign for roll in self._rolls if roll.challenge == challenge_id]
        return next(filter(self._is_real, reversed(named)), "")

    def _rolls_in_first_campaigns(self) -> Iterator[tuple[str, str]]:
        """Yield each roll that names no campaign, with its home game.

        Notation names no game, so it goes with its character, or else with the roll before it.
        """
        homes: dict[str, str] = {}
        last = ""
        for roll in self._rolls:
            last = self._game_of_roll(roll) or last
            game_id = self._game_of_roll(roll) or str(self._entity(roll.character).value("game") or last)
            if game_id and not roll.campaign:
                yield roll.id, homes.get(game_id) or homes.setdefault(game_id, self._home_game(game_id))

    def _campaign_for(self, game_id: str) -> str:
        """The real id of a game's first campaign, which is made here if it held more than rolls."""
        if real := self._real_first(game_id):
            return real
        first_id = CAMPAIGN.key(game_id)
        first, members = self._entity(first_id), [key for key, home in self._homes.items() if home == game_id]
        settings = [Edit(path, value) for path in first.choices if path != _BECAME for value in first.versions(path)]
        if not (first.exists and settings) and not any(self._entity(key).exists for key in members):
            return ""
        campaign_id = self._id_for(game_id, members)
        theirs, ours = first.last, self._here(first_id).last
        if not self._here(campaign_id).kind or (theirs and (ours is None or theirs > ours)):
            self._add(Changed(campaign_id, CAMPAIGN.name, (Edit("game", game_id), *settings * first.exists)))
        return campaign_id

    def _id_for(self, game_id: str, members: list[str]) -> str:
        """An id that follows from the oldest of the saves, unless this device has put these members elsewhere."""
        oldest = [(min(fact.clock for fact in self._histories[key]), key) for key in members]
        seeds = oldest or [(fact.clock, fact.id) for fact in self._histories[CAMPAIGN.key(game_id)]]
        made = _derived_id(game_id, min(seeds)[1])
        placed = (str(self._here(key).value("campaign")) for _, key in sorted(oldest))
        return next((key for key in (made, *placed) if self._here(key).kind == CAMPAIGN.name), made)

    def _campaign_of(self, entity_id: str) -> str:
        entity = self._entity(entity_id)
        if entity_id in self._homes:
            return self._campaigns[self._homes[entity_id]]
        if entity.kind == REQUEST.name:
            return self._campaign_of_replies(entity_id)
        scene = self._entity(str(entity.value("scene")))
        return str(scene.value("campaign") or "") if scene.kind == SCENE.name else ""

    def _place_entities(self) -> None:
        for key, entity in sorted(self._entities.items()):
            is_retired = entity.kind == format_1.REPLY.name or (entity.kind == CAMPAIGN.name and ":" in key)
            if is_retired and entity.changed:
                self._add(Removed(key, entity.changed.clock), after=in_force(self._histories[key])[-1])
            elif entity.kind == OPPONENT.name and entity.value("campaign") == _NO_PARTY:
                self._add(Changed(key, entity.kind, (Edit("one-call", True),)), after=self._last_placing(key))
            elif (campaign_id := self._campaign_of(key)) and self._needs_placing(key):
                edit = Edit("campaign", campaign_id, entity.choices.get("campaign", ()))
                self._add(Changed(key, entity.kind, (edit,)), after=self._last_placing(key))

    def _needs_placing(self, entity_id: str) -> bool:
        """Whether an entity is new to this device, or is here only in the campaign that was named after it."""
        here = self._here(entity_id)
        return not here.kind or here.value("campaign") == _derived_id(self._homes.get(entity_id, ""), entity_id)

    def _last_placing(self, entity_id: str) -> Fact:
        """The fact after which to place an entity. Any later, and that would outweigh a deletion made elsewhere."""
        changes = [(fact, fact.payload) for fact in in_force(self._histories[entity_id])]
        made = [(fact, payload) for fact, payload in changes if isinstance(payload, Changed)]
        placings = [fact for fact, each in made if each.is_whole or "campaign" in (edit.path for edit in each.edits)]
        return placings[-1] if placings else made[0][0]

    def _place_rolls(self) -> None:
        for roll in self._rolls:
            campaign_id = self._campaigns.get(self._roll_homes.get(roll.id, ""), "")
            if campaign_id or roll.challenge:
                self._add(Assigned(roll.id, campaign_id, roll.challenge))

    def _log_replies(self) -> None:
        """Turn a challenge's replies, which were entities, into logged rolls. One that was removed is struck out."""
        logged = {roll.id: roll.dice for roll in self._rolls}
        for key, reply in self._of_kind(format_1.REPLY.name):
            try:
                roll = result_from_data(reply.value(WHOLE))
            except CounterpoolError:
                continue
            dice = id_of([roll.throws[0].faces])
            if logged.get(roll.id, dice) != dice:
                roll = replace(roll, id=f"{roll.id[:60]}-{key[:8]}")
            if roll.id not in logged:
                logged[roll.id] = dice
                self._log(roll)
            if reply.gone and self._entity(roll.setup.challenge).exists:
                self._add(Struck(roll.id))

    def _log(self, roll: Roll) -> None:
        challenge_id, rules = roll.setup.challenge, roll.setup.rules
        context = RollContext(self._campaign_of(challenge_id), came_by_link=True, request=challenge_id)
        self.records[rules_id(rules)] = RULES.record(rules_id(rules), rules)
        for payload in format_1.roll_payloads(replace(roll, context=context)):
            self._add(payload)

    def _place_tables(self) -> None:
        for game_id, campaign_id in self._campaigns.items():
            if not campaign_id:
                continue
            record = self._old_records.get(TABLE.key(game_id))
            with suppress(CounterpoolError):
                table = TABLE.read(record.get("data")) if record else None
                if table and not self._is_real(table.campaign):
                    table_id = TABLE.key(game_id)
                    self.records[table_id] = TABLE.record(table_id, table._replace(campaign=campaign_id))

    def _add(self, payload: Payload, after: Fact | None = None) -> None:
        """Add a fact before all others, or straight after one of them."""
        fact = format_1.stamped(payload, 0)
        if after is None:
            time = payload.roll.time if isinstance(payload, Rolled) else ""
            self.facts.append(fact._replace(author=AUTHOR, time=time))
        else:
            self.facts.append(after._replace(id=f"{after.id[:60]}-{fact.id}", payload=payload))


def split_campaigns(entities: Mapping[str, Entity]) -> Iterator[tuple[str, str]]:
    """Find each campaign that is here under two ids, as its derived id and its real one.

    That happens where one device migrated saves from before a first campaign was given its real id, and another later
    ones. The entity that the derived id follows from has then been placed in both.
    """
    for entity_id, entity in entities.items():
        named = [str(each) for each in entity.versions("campaign")] if "campaign" in entity.rivals else []
        for derived, real in permutations(named, 2):
            game_id = str(entities.get(derived, Entity()).value("game"))
            became = entities.get(CAMPAIGN.key(game_id), Entity()).versions(_BECAME)
            if derived == _derived_id(game_id, entity_id) and real in became and entities[derived].exists:
                yield derived, real


def _derived_id(game_id: str, seed: str) -> str:
    return sha256(f"{game_id} {seed}".encode()).hexdigest()[:SHORT_ID]


def _table(data: object) -> Data:
    return data if isinstance(data, dict) else {}


def _game_id(rules: object) -> str:
    game = _table(rules).get("game")
    return game if isinstance(game, str) else str(_table(game).get("id", ""))
