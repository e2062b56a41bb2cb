"""The shipped graphs, training's layers and the tokenizer against the libraries' own results."""

from itertools import pairwise

import numpy as np
import pytest
import tokenizers
import torch
from django.conf import settings
from torch.nn import functional

from memoryportal.judge import sources, stored
from memoryportal.judge.deberta import ADAPTED_LAYERS, FROZEN_LAYERS, MAX_TOKENS
from memoryportal.judge.embedder import Embedder, project
from memoryportal.judge.minilm import POOLED_LAYERS
from memoryportal.judge.tokenizer import Tokenizer
from memoryportal.judge.training import corpus
from memoryportal.judge.training.deberta import AdaptedLayers, tensors

pytestmark = pytest.mark.model
TEXTS = ["Invoices are due within 30 days. " * 22, "Hi", "Dağıtım salı günü yapılır"]
ODD_TEXTS = [
    *("", " ", "\0a\0", "a\tb\r\n c ", "▁x▁", "<s>a</s> [SEP]b[CLS] <mask> [MASK]x <unk>"),
    *("𓀀𓀁 ꙮ 🧑‍🚀", "ﬁ ① ｶﾞ İı e\u0301", "x" * 3_000, "请在周五之前部署。" * 90, "<0x41>"),
]


def folder_of(source):
    return sources.locate(source, settings.MODELS_DIR)


@pytest.fixture
def deberta(judge):
    return judge._pairs._deberta


@pytest.mark.parametrize("source", [sources.EMBEDDING_MODEL, sources.INFERENCE_MODEL])
def test_the_tokenizer_cuts_as_the_whole_vocabulary_does(judge, source):
    path = folder_of(source) / sources.TOKENIZER
    ours, whole = Tokenizer(path, MAX_TOKENS), tokenizers.Tokenizer.from_file(str(path))
    whole.enable_truncation(MAX_TOKENS)
    whole.no_padding()
    texts = [*ODD_TEXTS, *corpus.pair_texts()[::20]]
    for case in [*zip(texts), *pairwise(texts[:40])]:
        expected = whole.encode(*case)
        assert ours.encode(*case) == (expected.ids, expected.offsets), case


def test_vectors_are_those_of_transformers_and_a_querys_nearly(judge):
    from transformers import BertModel

    folder, expected = folder_of(sources.EMBEDDING_MODEL), []
    reference = BertModel.from_pretrained(folder).requires_grad_(False)
    for text in TEXTS:
        ids = judge.embedder._model._tokenizer.encode(text).ids
        states = reference(torch.tensor([ids]), output_hidden_states=True).hidden_states
        means = [functional.normalize(states[layer].mean(1))[0] for layer in POOLED_LAYERS]
        expected.append(project(torch.cat(means).numpy(), stored.read("projection")))
    np.testing.assert_allclose(judge.embedder.embed(TEXTS), expected, atol=1e-5)
    quick = Embedder.load(settings.MODELS_DIR, for_queries=True).embed(TEXTS)
    assert (quick * expected).sum(1).min() > 0.99


def test_texts_of_any_length_in_one_batch_get_the_states_that_transformers_gives(deberta):
    from transformers import DebertaV2Model

    folder = folder_of(sources.INFERENCE_MODEL)
    reference = DebertaV2Model.from_pretrained(folder, dtype=torch.float32).requires_grad_(False)
    texts = [deberta.tokenize(text) for text in TEXTS]
    states, packing = deberta.embed(texts)
    ours = packing.split(deberta.run(states, packing, range(ADAPTED_LAYERS.stop)))
    for text, result in zip(texts, ours, strict=True):
        expected = reference(torch.tensor([text]), output_hidden_states=True).hidden_states
        np.testing.assert_allclose(result, expected[ADAPTED_LAYERS.stop][0], atol=2e-3)


@pytest.mark.parametrize("with_onednn", [True, False])
def test_training_sees_what_serving_computes_and_gets_its_gradient(
    deberta, monkeypatch, with_onednn
):
    if not with_onednn:
        monkeypatch.setattr(torch.backends.mkldnn, "is_available", lambda: False)
    states, packing = deberta.embed([deberta.tokenize(text) for text in TEXTS[1:]])
    frozen, adapter = deberta.run(states, packing, FROZEN_LAYERS), stored.read("pairs")
    trainable = tensors(adapter)
    up = trainable["6.expand.up"].requires_grad_()
    trained = AdaptedLayers(deberta)(frozen, packing, trainable)
    served = deberta.run(frozen, packing, ADAPTED_LAYERS, adapter)
    np.testing.assert_allclose(trained.detach(), served, atol=1e-3)

    trained[:, 0].sum().backward()
    step = 0.01 * (up.grad / up.grad.norm()).numpy()
    moved = adapter | {"6.expand.up": adapter["6.expand.up"] + step}
    gain = (deberta.run(frozen, packing, ADAPTED_LAYERS, moved) - served)[:, 0].sum()
    assert gain == pytest.approx(0.01 * float(up.grad.norm()), rel=0.05)
