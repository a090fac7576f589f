"""An embedding that costs next to nothing, so that its time is keybench's and the SDK's."""

import keybench
from numpy.typing import ArrayLike


class Features(keybench.Embedding):
    """An attempt's features are its embedding."""

    def embed(self, attempts: keybench.Attempts) -> ArrayLike:
        return attempts.features


keybench.serve(Features)
