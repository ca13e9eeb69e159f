import fracas
from fracas.testing import Conformance


class TestRisk(Conformance):
    ruleset = "risk"

    def random_scenario(self, random):
        return {"ruleset": "risk", "attackers": random.randint(1, 8), "defenders": random.randint(1, 8)}

    def option_specimens(self):
        return {"attacker_wins_ties": ("five-against-three", True)}


def test_five_against_three_wins_as_often_as_published():
    assert round(fracas.odds("five-against-three", exact=True).p("winner", "attacker"), 3) == 0.769
