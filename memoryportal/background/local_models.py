"""The models of this process. They load in a thread, so that nothing waits for them."""

import ctypes
import logging
import time
from collections.abc import Callable
from functools import cache
from threading import Thread
from typing import TYPE_CHECKING, Generic, TypeVar

from django.conf import settings

from memoryportal.background.models import ModelState
from memoryportal.judge.adviser import Adviser

if TYPE_CHECKING:
    from memoryportal.judge.embedder import Embedder
    from memoryportal.judge.judge import Judge

logger = logging.getLogger(__name__)
T = TypeVar("T")

RETRY_SECONDS = 20
LOOK_AGAIN_SECONDS = 3


class Slot(Generic[T]):
    def __init__(self) -> None:
        self.value: T | None = None
        self.reason = ""
        self.started = False
        # Another process fetches the files, and reports any trouble with them.
        self.quiet = False

    @property
    def state(self) -> ModelState:
        if self.value is not None:
            return ModelState.READY
        return ModelState.UNAVAILABLE if self.reason else ModelState.LOADING

    def require(self) -> T:
        if self.value is None:
            raise RuntimeError("The model is not loaded in this process.")
        return self.value

    def start(self, load: Callable[[], T], *, quiet: bool = False) -> None:
        self.started, self.quiet = True, quiet
        Thread(target=self._load_until_ready, args=[load], name="model loader", daemon=True).start()

    def _load_until_ready(self, load: Callable[[], T]) -> None:
        while self.value is None:
            try:
                self.value = load()
            except Exception as error:
                reason = str(error) or type(error).__name__
                if reason != self.reason and not self.quiet:
                    logger.warning("The local model is unavailable: %s", reason)
                self.reason = reason
                time.sleep(LOOK_AGAIN_SECONDS if self.quiet else RETRY_SECONDS)
        _release_free_memory()
        if not self.quiet:
            logger.info("The local model is ready.")


# In the worker.
judge = Slot["Judge"]()
# In the web process, for queries.
query_embedder = Slot["Embedder"]()


def adviser() -> Adviser:
    """The operator's larger model. Without one it has no opinion."""
    return _adviser(settings.LLM_URL, settings.LLM_MODEL, settings.LLM_KEY, settings.LLM_TIMEOUT)


# It remembers that its server was down.
_adviser = cache(Adviser)


def start_judge() -> None:
    judge.start(_load_judge)


def start_query_embedder(*, alone: bool) -> None:
    """Beside a worker, that one downloads the files."""
    query_embedder.start(lambda: _load_embedder(download=alone), quiet=not alone)


def _load_judge() -> "Judge":
    # Not at the top: commands that need no model start sooner without ONNX Runtime.
    from memoryportal.judge.judge import Judge

    return Judge.load(settings.MODELS_DIR)


def _load_embedder(*, download: bool) -> "Embedder":
    from memoryportal.judge.embedder import Embedder

    return Embedder.load(settings.MODELS_DIR, download=download, for_queries=True)


def _release_free_memory() -> None:
    """glibc would keep the 160 MB that loading has used and freed."""
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)
