"""What a live table shows, and how people come to it. None of it is loaded for someone who has no seat."""
