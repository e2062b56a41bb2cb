"""The models of this process. They load in a thread, so that nothing waits for them."""

import logging
import time
from collections.abc import Callable
from threading import Thread
from typing import TYPE_CHECKING, Generic, TypeVar

from django.conf import settings

from memoryportal.background.models import ModelState
from memoryportal.judge import sources

if TYPE_CHECKING:
    from memoryportal.judge.embedder import Embedder
    from memoryportal.judge.judge import Judge

logger = logging.getLogger(__name__)
T = TypeVar("T")


class Slot(Generic[T]):
    def __init__(self, load: Callable[[], T], *, retry_seconds: float, quiet: bool = False) -> None:
        self.value: T | None = None
        self.reason = ""
        self.started = False
        self._load = load
        self._retry_seconds = retry_seconds
        self._quiet = quiet

    @property
    def state(self) -> ModelState:
        if self.value is not None:
            return ModelState.READY
        return ModelState.UNAVAILABLE if self.reason else ModelState.LOADING

    def require(self) -> T:
        if self.value is None:
            raise RuntimeError("The model is not loaded in this process.")
        return self.value

    def start(self) -> None:
        self.started = True
        Thread(target=self._load_until_ready, name="model loader", daemon=True).start()

    def _load_until_ready(self) -> None:
        while self.value is None:
            try:
                self.value = self._load()
            except Exception as error:
                reason = str(error) or type(error).__name__
                if reason != self.reason and not self._quiet:
                    logger.warning("The local model is unavailable: %s", reason)
                self.reason = reason
                time.sleep(self._retry_seconds)
        if not self._quiet:
            logger.info("The local model is ready.")


def _load_judge() -> "Judge":
    # Finding the files comes first: importing torch costs seconds and half a gigabyte.
    for model in (sources.EMBEDDING_MODEL, sources.INFERENCE_MODEL):
        sources.locate(model, settings.MODELS_DIR)
    from memoryportal.judge.judge import Judge

    return Judge.load(settings.MODELS_DIR)


def _load_embedder() -> "Embedder":
    sources.locate(sources.EMBEDDING_MODEL, settings.MODELS_DIR, download=False)
    from memoryportal.judge.embedder import Embedder

    return Embedder.load(settings.MODELS_DIR, download=False)


# In the worker.
judge = Slot(_load_judge, retry_seconds=20)
# In the web process, for queries. The worker downloads it and reports any trouble.
query_embedder = Slot(_load_embedder, retry_seconds=3, quiet=True)
