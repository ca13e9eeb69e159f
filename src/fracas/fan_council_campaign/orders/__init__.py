"""From an order sheet to legal orders (FC-R112). Only what the faction may know decides a refusal, or words it."""
