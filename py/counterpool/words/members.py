"""What a live table says of its members."""

GAME_MASTER = "Game master"
NO_NAME = "Someone"
SHUT_OUT = "The game master has made a new invite, and this phone was not given it. Ask them about it."
