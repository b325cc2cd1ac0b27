"""The browser's storage, held in memory. Like the real one it only puts and gets, and knows no rule of the app's."""

from bisect import bisect
from itertools import count

LIVES = count(1)


class Storage:
    """`trouble` makes writes fail, and `unreadable` reads too. `earlier` is format 1's database, if there is one.

    Storage whose trouble is "blocked" or "slow" does not open. `failing` names single requests that fail.
    """

    def __init__(self, earlier=None):
        self.trouble = ""
        self.unreadable = False
        self.failing = set()
        self.earlier = earlier
        self.staged = {}
        self.clear()

    def clear(self):
        self.facts = []
        self.log = {}
        self.records = {}
        self.notes = {}
        self._by_id = {}
        self._about = {}
        self._positions = []
        self._last_position = 0
        self.epoch = f"life-{next(LIVES)}"

    @property
    def is_empty(self):
        return not (self.facts or self.records)

    def opened(self):
        if self.trouble in ("blocked", "slow"):
            return {"trouble": self.trouble}
        return {"epoch": self.epoch, "records": list(self.records.values()), "hasFormat1": self.earlier is not None}

    def answer(self, effect):
        if effect["do"] == "format-1":
            return self._from_earlier(effect)
        if effect["do"] == "stage-rows":
            self.staged.setdefault(effect["staging"], []).extend(effect["rows"])
            return {}
        if effect["do"] == "drop-staged":
            self.staged.pop(effect["staging"], None)
            return {}
        if effect["request"] == "open":
            return self.opened()
        if staged := self.staged.pop(effect.get("staging"), None):
            effect = effect | {"rows": staged + effect["rows"]}
        if effect["epoch"] != self.epoch:
            return {"trouble": "cleared", "epoch": self.epoch}
        if self.unreadable or effect["request"] in self.failing:
            return {"trouble": "failed"}
        match effect:
            case {"request": "write"}:
                return {"trouble": self.trouble} if self.trouble else self._write(effect)
            case {"request": "rowsAfter", "position": position, "limit": limit}:
                start = bisect(self._positions, position)
                last = [position, *self._positions[start : start + limit]][-1]
                return {"rows": self.facts[start : start + limit], "position": last}
            case {"request": "rowsBetween", "after": after, "through": through}:
                return {"rows": self.facts[bisect(self._positions, after) : bisect(self._positions, through)]}
            case {"request": "rowsWithIds", "ids": ids}:
                return {"rows": [self._by_id[key] for key in ids if key in self._by_id]}
            case {"request": "rowsAbout", "subjects": subjects}:
                return {"rows": [row for subject in subjects for row in self._about.get(subject, [])]}
            case {"request": "placesBefore", "place": before, "limit": limit}:
                places = [place for place in self.log.values() if not before or place < before]
                return {"places": sorted(places, reverse=True)[:limit]}
            case {"request": "counts"}:
                return {"facts": self._last_position, "rolls": len(self.log)}
            case {"request": "records"}:
                return {"records": list(self.records.values())}
            case {"request": "note", "key": key}:
                return {"text": self.notes.get(key, "")}
            case {"request": "swapNote", "key": key, "before": before, "after": after}:
                if self.trouble:
                    return {"trouble": self.trouble}
                if is_swapped := self.notes.get(key, "") == before:
                    self.notes[key] = after
                return {"isSwapped": is_swapped}
        raise AssertionError(effect)

    def add(self, row):
        if row["place"]:
            self.log.setdefault(row["about"][0], row["place"])
        if row["id"] not in self._by_id:
            self._by_id[row["id"]] = row
            self._last_position += 1
            self._positions.append(self._last_position)
            self.facts.append(row)
            for subject in row["about"]:
                self._about.setdefault(subject, []).append(row)

    def damage(self, row, text="{"):
        """Change a row's text where it lies, as a failing disk would."""
        row["text"] = text

    def delete(self, row_id):
        if row := self._by_id.pop(row_id, None):
            place = self.facts.index(row)
            del self.facts[place], self._positions[place]
            for subject in row["about"]:
                self._about[subject].remove(row)

    def _write(self, batch):
        for row_id in batch["replacing"]:
            self.delete(row_id)
        for row in batch["rows"]:
            self.add(row)
        for record in batch["records"]:
            self.records[record["id"]] = record
        for record_id in batch["removed"]:
            self.records.pop(record_id, None)
        self.notes |= batch["notes"]
        return {}

    def _from_earlier(self, effect):
        if self.earlier is None or self.unreadable:
            return {"trouble": "failed"}
        items = sorted(self.earlier[effect["store"]], key=lambda item: item["id"])
        later = [item for item in items if effect["after"] is None or item["id"] > effect["after"]]
        return {"items": later[: effect["limit"]]}
