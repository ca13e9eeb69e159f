"""The conformance suite, which any rule set can run on itself. docs/write-a-rule-set.md shows how."""

from fracas.testing.conformance import Conformance

__all__ = ["Conformance"]
