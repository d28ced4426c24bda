"""Chapter 4: the restricted Boltzmann machine.

Read `layers.py` first: it is the whole model, in a page. The rest fall into five groups.

- The estimator: `model.py` checks input and answers questions, and `rbm.py` adds `fit`.
- Kinds of visible unit: `visible.py` says what a kind must supply, and `binary.py`, `gaussian.py`,
  `softmax.py` and `blocks.py` supply it. `units.py` lists them.
- Learning: `training.py` takes a step, for which `negative.py` finds the model's statistics.
  `settings.py`, `batches.py` and `history.py` keep the books.
- Z and samples: `partition.py` enumerates, or else anneals along `path.py`, helped by `jumps.py`.
  Word counts have their own pair, `lengths.py` and `peaks.py`.
- Quick arithmetic: `logistic.py` and `products.py`.
"""

from boltzlab.restricted import units

__all__ = ["units"]
