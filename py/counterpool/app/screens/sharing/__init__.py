"""What a link shows when it is opened, and the paste box for replies."""
