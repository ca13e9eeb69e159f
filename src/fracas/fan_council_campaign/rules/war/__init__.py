"""Movement and combat, and what they leave behind."""
