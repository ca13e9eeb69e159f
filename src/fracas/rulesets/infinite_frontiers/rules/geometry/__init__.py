"""The table as geometry: terrain, lines of sight and routes. It knows figures, and nothing of units or turns."""
