"""What a battle gives out: facts, sheets, the drawing, the survivors and imagined battles."""
