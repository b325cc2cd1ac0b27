"""The only code that writes facts. Screens and sync call these to change anything."""
