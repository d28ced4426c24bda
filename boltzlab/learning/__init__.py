"""Chapter 3: the general Boltzmann machine and its two-phase learning rule.

A step of learning takes a batch from `environment.py`, measures both of `phases.py`, and moves the
weights by one of `rules.py`. `machine.py` repeats that. `marginals.py` and `completion.py` question
the result, and `gradients.py` holds the exact derivatives that the steps follow.
"""

from boltzlab.learning import completion, environment, gradients, marginals, phases, rules

__all__ = ["completion", "environment", "gradients", "marginals", "phases", "rules"]
