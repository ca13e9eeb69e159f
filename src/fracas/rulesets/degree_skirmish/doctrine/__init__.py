"""The built-in players. Each is handed its seat's view and nothing else."""

from fracas.engine.weights import fitted_for
from fracas.rulesets.degree_skirmish.doctrine import expert, standard

FITTED = fitted_for(__name__)
DOCTRINES = {"standard": standard.standard, "expert": expert.expert_with(FITTED.play)}
