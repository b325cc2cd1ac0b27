"""The Python of a wiki's page: it answers the chips and tables that `embed.js` finds there. It has no saves."""
