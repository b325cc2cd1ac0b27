"""The screens, by the names that links use for them."""

from enum import StrEnum


class Route(StrEnum):
    TABLE = "table"
    CAMPAIGN = "campaign"
    SCENE = "scene"
    RECAP = "recap"
    STREAM = "stream"
    CHARACTERS = "characters"
    SHEET = "sheet"
    HISTORY = "history"
    LOG = "log"
    LUCK = "luck"
    LAB = "lab"
    MORE = "more"
    OPPONENTS = "master"
    CHALLENGE = "challenge"
    SETTINGS = "settings"
    DISCORD = "discord"
    GAMES = "games"
    EDITOR = "editor"
    BUILDER = "builder"
    SAVES = "saves"
    INSTALL = "install"
    RECEIVED = "received"
    EMBED = "embed"


# The others have no address of their own: a packed link leads to one, and embed.html is the other.
TITLES = {
    Route.TABLE: "Table",
    Route.CAMPAIGN: "Campaign",
    Route.SCENE: "Scene",
    Route.RECAP: "Story",
    Route.STREAM: "Big screen",
    Route.CHARACTERS: "Characters",
    Route.SHEET: "Character sheet",
    Route.HISTORY: "Changes",
    Route.LOG: "Log",
    Route.LUCK: "Are my dice cursed?",
    Route.LAB: "Lab",
    Route.MORE: "More",
    Route.OPPONENTS: "Opponents",
    Route.CHALLENGE: "Replies",
    Route.SETTINGS: "Settings",
    Route.DISCORD: "Discord",
    Route.GAMES: "Games",
    Route.EDITOR: "Game editor",
    Route.BUILDER: "Embed builder",
    Route.SAVES: "Backup",
    Route.INSTALL: "Install",
}
TABS = (Route.TABLE, Route.CAMPAIGN, Route.CHARACTERS, Route.LOG, Route.LAB, Route.MORE)
_UNDER = {
    **dict.fromkeys((Route.SCENE, Route.RECAP, Route.OPPONENTS, Route.CHALLENGE, Route.SETTINGS), Route.CAMPAIGN),
    Route.STREAM: Route.CAMPAIGN,
    Route.SHEET: Route.CHARACTERS,
    Route.HISTORY: Route.CHARACTERS,
    Route.LUCK: Route.LOG,
    Route.RECEIVED: Route.TABLE,
}


def tab_of(route: Route) -> Route:
    return route if route in TABS else _UNDER.get(route, Route.MORE)
