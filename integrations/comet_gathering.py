"""Let COMET gather the results of several GPUs under torch 2.6 and later."""

from contextlib import AbstractContextManager
from functools import partial
from typing import Any

from .wrapping import replaced


def gathering_allowed() -> AbstractContextManager[None]:
    """Each GPU's process saves its results in a private folder, in a class that torch refuses.

    Only the reading of those files is exempted, and not that of any checkpoint.
    """
    import torch
    from comet.models.predict_writer import CustomWriter

    gather = CustomWriter.gather_all_predictions

    def gather_own_files(writer: Any) -> Any:
        with replaced(torch, "load", partial(torch.load, weights_only=False)):
            return gather(writer)

    return replaced(CustomWriter, "gather_all_predictions", gather_own_files)
