"""Spies and Special Forces."""
