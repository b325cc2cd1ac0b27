"""What phones at a live table send each other. None of it is loaded until the user goes live."""
