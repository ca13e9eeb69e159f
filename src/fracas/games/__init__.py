"""Battles that people play, kept in a journal: docs/saved-games.md explains how."""
