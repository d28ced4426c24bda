"""Chapter 5: stacks of restricted Boltzmann machines.

There are two parts to build with. `dbn.py` stacks RBMs, and `backprop.py` is a feed-forward
network, which `tuning.py` trains. Two estimators join them: `autoencoder.py`, and `classifier.py`,
whose generative model is in `updown.py` and whose inputs are scaled by `ranks.py`.
"""
