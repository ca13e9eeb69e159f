"""Odds over many variants of a scenario: grids, searches, comparisons, round robins and fitted prices."""
