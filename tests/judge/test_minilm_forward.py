"""Our forward pass against transformers' own, on the real model."""

import pytest
import torch
from django.conf import settings
from torch.nn import functional

from memoryportal.judge import sources
from memoryportal.judge.minilm import POOLED_LAYERS, MiniLM

pytestmark = pytest.mark.model
TEXTS = ["Hi", "Dağıtım salı günü yapılır", "Invoices are due within 30 days. " * 9]


@pytest.mark.parametrize(("for_queries", "tolerance"), [(False, 1e-5), (True, 5e-3)])
def test_it_computes_what_transformers_does(judge, for_queries, tolerance):
    from transformers import BertModel

    folder = sources.locate(sources.EMBEDDING_MODEL, settings.MODELS_DIR)
    reference, tokenizer = BertModel.from_pretrained(folder), MiniLM(folder)._tokenizer
    ours = MiniLM(folder, for_queries=for_queries).features(TEXTS)
    for text, features in zip(TEXTS, ours, strict=True):
        ids = torch.tensor([tokenizer.encode(text).ids])
        states = reference(ids, output_hidden_states=True).hidden_states
        means = [functional.normalize(states[layer].mean(1))[0] for layer in POOLED_LAYERS]
        torch.testing.assert_close(features, torch.cat(means), atol=tolerance, rtol=0)
