"""From a user's file to a battle that is ready to fight."""

from fracas.scenarios.loading import Scenario, Source, load

__all__ = ["Scenario", "Source", "load"]
