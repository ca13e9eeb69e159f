"""What a campaign is: the tables of its file, its map, and what each seat knows of them."""
