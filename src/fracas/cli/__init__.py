"""The `fracas` command. Each command parses, calls the library and prints."""

from fracas.cli.app import main

__all__ = ["main"]
