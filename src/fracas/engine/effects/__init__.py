"""Traits, statuses and house rules: a scenario's own changes to any rule set. docs/house-rules.md teaches them."""
