"""What a battle gives out: facts, sheets, the drawing and the survivors."""
