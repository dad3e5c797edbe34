"""Made-up translators, for texts of which it is known what derives from what."""

import numpy as np


class Job:
    """Segments of nine words. A translator puts a word of their own for a share of them."""

    def __init__(self, segments=300, seed=0, alphabet="abcdefghijklmnop", word_size=6):
        self._random = np.random.default_rng(seed)
        letters = self._random.choice(list(alphabet), (1000, word_size))
        self._words = np.array(["".join(word) for word in letters])
        self._plain = [" ".join(row) for row in self._random.choice(self._words, (segments, 9))]
        self.source = [f"source {seed} {line}" for line in range(segments)]

    def translation(self, rate=0.25):
        """A translation from scratch, by a person or an engine."""
        return self.edited(self._plain, rate)

    def engines(self, names, rate=0.25):
        return {name: self.translation(rate) for name in names}

    def edited(self, text, rate=0.12):
        """The text with this share of its words replaced."""
        words = np.array([segment.split() for segment in text])
        others = self._random.choice(self._words, words.shape)
        chosen = np.where(self._random.random(words.shape) < rate, others, words)
        return [" ".join(row) for row in chosen]
