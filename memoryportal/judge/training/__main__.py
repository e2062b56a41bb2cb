"""Rebuild the graphs and every trained weight, and print the held-out figures."""

import argparse
import logging
from pathlib import Path

import torch
from platformdirs import user_cache_path

from memoryportal.judge import stored
from memoryportal.judge.comparer import Thresholds
from memoryportal.judge.deberta import Deberta
from memoryportal.judge.embedder import Embedder
from memoryportal.judge.minilm import MiniLM
from memoryportal.judge.training import (
    comparing,
    corpus,
    export,
    filing,
    lessons,
    listening,
    messages,
    vectors,
    workspace_trial,
)
from memoryportal.judge.training.compute import FrozenStates

log = logging.getLogger(__name__)


def main() -> None:
    options = _parse_options()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    # Sums then add up in one order on any machine. `in_parallel` uses the other cores.
    torch.set_num_threads(1)
    if options.only in (None, "graphs"):
        export.write_graphs(options.models)
    minilm, deberta = MiniLM.load(options.models), Deberta.load(options.models)
    if options.only in (None, "comparing"):
        _train_comparison(minilm, deberta, options)
    if options.only in (None, "filing"):
        _train_filing(minilm, deberta)
    if options.only in (None, "listening"):
        _train_listening(deberta, options)


def _train_listening(deberta: Deberta, options: argparse.Namespace) -> None:
    frozen, examples = FrozenStates(deberta, options.cache), messages.examples()
    if not options.keep_adapter:
        log.info("Training the adapter for messages")
        course = messages.course([example for example in examples if not example.held_out])
        stored.write("listening", listening.train(deberta, frozen, course))
    weights = stored.read("listening")
    heard = listening.hear(deberta, frozen, weights, [e for e in examples if e.held_out])
    least = listening.least_certainty(heard)
    stored.write("certainty", {"least_certainty": torch.tensor(least)})
    print(f"Least certainty: {least}", *listening.figures(heard, least), sep="\n")


def _train_filing(minilm: MiniLM, deberta: Deberta) -> None:
    log.info("Fitting topic and kind")
    embedder = Embedder(minilm, stored.read("projection"))
    heads, figures = filing.train(filing.read_examples(embedder, deberta))
    stored.write("filing", heads)
    print(*figures, sep="\n")


def _train_comparison(minilm: MiniLM, deberta: Deberta, options: argparse.Namespace) -> None:
    frozen = FrozenStates(deberta, options.cache)
    workspaces = corpus.training_workspaces()

    log.info("Fitting the projection")
    features = vectors.Features(minilm, corpus.pair_texts(), options.cache)
    # Search shares these vectors, and only the plain pins come with queries.
    pins = [pin for workspace in workspaces for pin in workspace if pin.query]
    stored.write("projection", vectors.fit_projection(features, pins))
    projection = stored.read("projection")
    known = features.projected(projection)

    if not options.keep_adapter:
        log.info("Training the adapter for pairs")
        first, second = lessons.courses(workspaces, known)
        halfway = comparing.train(deberta, frozen, first)
        stored.write("pairs", comparing.train(deberta, frozen, second, halfway))

    log.info("Choosing thresholds")
    trials = workspace_trial.run(comparing.reader(deberta, frozen, stored.read("pairs")), known)
    stored.write("thresholds", workspace_trial.choose_thresholds(trials))
    thresholds = Thresholds.from_tensors(stored.read("thresholds"))

    compared = workspace_trial.comparison_figures(trials, thresholds)
    print(thresholds, *compared, *workspace_trial.search_figures(known), sep="\n")


def _parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m memoryportal.judge.training", description=__doc__)
    parser.add_argument("--models", type=Path, help="a folder with one subfolder for each model")
    parser.add_argument(
        "--cache",
        type=Path,
        default=user_cache_path("memoryportal") / "training",
        help="where results of the pretrained layers are kept (default: %(default)s)",
    )
    parser.add_argument(
        "--keep-adapter",
        action="store_true",
        help="skip the slowest steps and use the adapters that are already there",
    )
    parser.add_argument(
        "--only", choices=["graphs", "comparing", "filing", "listening"], help="rebuild one part"
    )
    return parser.parse_args()


if __name__ == "__main__":
    main()
