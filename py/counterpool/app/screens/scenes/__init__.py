"""A scene: its opponents, everyone's roll, and its rounds."""
