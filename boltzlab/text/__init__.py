"""Documents and words: learning features, reading them, and searching by them.

For documents, `words` judges an RBM of word counts, and `retrieval` searches by its features.
For single words, `pairs` counts neighbours, `slots` trains an RBM on them, and `features` reads it.
"""

from boltzlab.text.features import WordFeatures
from boltzlab.text.pairs import count_pairs
from boltzlab.text.retrieval import binary_codes, hamming_neighbours, precision_at_k
from boltzlab.text.words import perplexity, top_words

__all__ = [
    "WordFeatures",
    "binary_codes",
    "count_pairs",
    "hamming_neighbours",
    "perplexity",
    "precision_at_k",
    "top_words",
]
