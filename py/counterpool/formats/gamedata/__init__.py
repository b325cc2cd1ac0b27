"""A game to and from plain data: the shape that game files, links and saves share."""
