"""What each method of `Campaign` does to the stored campaign."""
