"""Making a character with a game's sheet, and playing from it by the page's own actions."""

from counterpool.play.campaign.sheet_values import levels_of


def make(tab, game, name="Ann", values=None, lines=()):
    """Make a character with these ratings, tracks and lines, and seat them. Gives their id."""
    tab.do("table.pools.game", value=game).do("characters.page.create", name=name, game=game)
    character, tracks = tab.app.ui.opened, [track.id for track in tab.app.current.game.sheet.tracks]
    for listed, line, *number in lines:
        tab.do("characters.sheet.add_line", list=listed, name=line, number=str(*number))
    for key, value in sorted((values or {}).items(), key=lambda item: item[0] in tracks):
        if key in tracks:
            set_track(tab, character, key, value)
        else:
            tab.do("characters.sheet.rating", rating=key, value=value)
    tab.character = character
    tab.do("table.party.play", character=character)
    return character


def set_track(tab, character, track, level):
    change = level - marked(tab, character).get(track, 0)
    for _ in range(abs(change)):
        tab.do("components.sheet_tracks.mark", character=character, track=track, boxes=change)
    return tab


def marked(tab, character=""):
    """Each of the sheet's tracks that is not at 0."""
    sheet = tab.app.library.character(character or tab.character)
    levels = levels_of(sheet, tab.app.library.games.need(sheet.game).sheet)
    found = {key: level.filled for key, level in levels.items()}
    found |= {f"{key}:worse": level.worse for key, level in levels.items()}
    return {key: boxes for key, boxes in found.items() if boxes}


def set_up(tab, roll="", picks=(), options=()):
    """Choose a named roll, its ratings by id or lines by name, and its options."""
    if roll:
        tab.do("components.named_rolls.choose", value=roll)
    lines = {trait.name: trait.id for trait in tab.app.current.sheet.traits}
    for pick in picks:
        tab.do("components.named_rolls.rating", rating=lines.get(pick, pick), value="on")
    for option in options:
        tab.do("components.named_rolls.option", option=option, value="on")
    return tab


def take_after(tab, kind, option="", places=(), faces=None):
    """Take a second throw with real dice, or an option that throws none."""
    for place in places:
        tab.do("components.second_throws.choose", pool="dice", place=place)
    if faces is None:
        return tab.do("components.second_throws.take", kind=kind, option=option)
    tab.do("table.real.second", kind=kind, option=option)
    for pool, typed in faces.items():
        tab.do("table.real.typed", pool=pool, value=typed)
    return tab.do("table.real.use")
