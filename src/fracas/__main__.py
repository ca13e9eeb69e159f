"""Starts the `fracas` command, tuning the process before anything slow is imported."""

import gc
import os
import sys
import time


def launch() -> int:
    started = time.time()
    # NumPy would start a thread for each core, and pydantic would search every package for plugins. We use neither.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    # Imports and odds make millions of objects that are never garbage, and looking through them is slow.
    gc.set_threshold(200_000, 20, 50)
    from fracas.cli import main

    status = main(started=started)
    gc.freeze()  # Python would look through them all once more on its way out.
    return status


if __name__ == "__main__":
    sys.exit(launch())
