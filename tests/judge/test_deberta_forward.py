"""Our forward pass against transformers' own, on a tiny model with random weights."""

import pytest
import torch
from tokenizers import Tokenizer
from tokenizers.models import Unigram
from transformers import DebertaV2Config, DebertaV2ForSequenceClassification

from memoryportal.judge import sources
from memoryportal.judge.deberta import MAX_TOKENS, Deberta

LAYERS = range(2)
TEXTS = [[token % 50 for token in range(length)] for length in (3, 17, MAX_TOKENS)]


@pytest.fixture(params=[True, False], ids=["oneDNN", "portable"])
def models(request, tmp_path, monkeypatch):
    if not request.param:
        monkeypatch.setattr(torch.backends.mkldnn, "is_available", lambda: False)
    torch.manual_seed(0)
    config = DebertaV2Config(
        vocab_size=50,
        hidden_size=16,
        intermediate_size=32,
        pooler_hidden_size=16,
        num_attention_heads=2,
        num_hidden_layers=len(LAYERS),
        initializer_range=0.3,
        relative_attention=True,
        position_buckets=256,
        position_biased_input=False,
        pos_att_type=["p2c", "c2p"],
        norm_rel_ebd="layer_norm",
        share_att_key=True,
    )
    reference = DebertaV2ForSequenceClassification(config).eval()
    reference.save_pretrained(tmp_path)
    Tokenizer(Unigram()).save(str(tmp_path / sources.TOKENIZER))
    return Deberta(tmp_path), reference.deberta


def test_texts_of_any_length_in_one_batch_match_the_reference(models):
    ours, reference = models
    states, packing = ours.embed(TEXTS)
    for text, result in zip(TEXTS, packing.split(ours.run(states, packing, LAYERS)), strict=True):
        expected = reference(torch.tensor([text])).last_hidden_state[0]
        torch.testing.assert_close(result, expected, atol=1e-4, rtol=1e-4)


def test_an_adapter_gets_the_gradient_of_the_weight_that_it_updates(models):
    ours, reference = models
    up = torch.zeros(16, 32, requires_grad=True)
    adapter = {"0.expand.down": torch.eye(16), "0.expand.up": up}
    ours.run(*ours.embed([TEXTS[1]]), LAYERS, adapter)[:, 0].sum().backward()
    reference(torch.tensor([TEXTS[1]])).last_hidden_state[..., 0].sum().backward()
    expected = reference.encoder.layer[0].intermediate.dense.weight.grad.T
    torch.testing.assert_close(up.grad, expected, atol=1e-4, rtol=1e-4)
