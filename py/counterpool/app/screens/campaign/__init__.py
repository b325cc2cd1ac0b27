"""A campaign: its party and scenes, its opponents and challenges, its settings, and its recap."""
