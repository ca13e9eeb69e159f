"""What a seat is shown of a world."""
