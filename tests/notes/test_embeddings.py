from memoryportal.judge.space import embedding_space
from notes import embeddings as vectors
from notes.models import Embedding
from tests.support.cast import run_jobs


def test_vectors_of_an_earlier_training_are_not_used_and_are_renewed(cast, scripted, monkeypatch):
    monkeypatch.setattr(vectors, "BATCH", 2)
    for text in ("A walrus", "A heron", "A badger"):
        cast.agent.add(text)
    run_jobs()
    Embedding.objects.filter(note__text="A heron").delete()
    Embedding.objects.update(space="earlier", vector=b"odd")
    assert cast.agent.texts(q="walrus") == ["A walrus"]
    vectors.renew_outdated()
    run_jobs()
    assert list(Embedding.objects.values_list("space", flat=True)) == [embedding_space()] * 3
