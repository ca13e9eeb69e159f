"""The methods of `Campaign`, by job."""
