"""What makes each kind of order legal, and what it costs."""
