"""Building, research, biological weapons and income."""
