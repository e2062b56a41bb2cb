"""Runs in mem0's own environment. Times each call that standard input names, in its process."""

import json
import os
import sys
import time

os.environ["MEM0_TELEMETRY"] = "False"
os.environ["MEM0_DIR"] = folder = sys.argv[1]
answers, sys.stdout = sys.stdout, sys.stderr

from mem0 import Memory, __version__  # noqa: E402

memory = Memory.from_config(
    {
        "embedder": {
            "provider": "huggingface",
            "config": {"model": "sentence-transformers/all-MiniLM-L6-v2"},
        },
        "vector_store": {
            "provider": "qdrant",
            "config": {"path": f"{folder}/qdrant", "embedding_model_dims": 384, "on_disk": True},
        },
        # It insists on a language model, which `infer=False` never calls.
        "llm": {"provider": "openai", "config": {"api_key": "unused"}},
        "history_db_path": f"{folder}/history.db",
    }
)
TEAM = {"user_id": "team"}
CALLS = {
    "add": lambda text: memory.add(text, infer=False, **TEAM),
    "delete": memory.delete,
    "get_all": lambda count: memory.get_all(filters=TEAM, top_k=count),
    "search": lambda query: memory.search(query, filters=TEAM, top_k=10),
}

print(__version__, file=answers, flush=True)
for line in sys.stdin:
    name, argument = json.loads(line)
    start = time.perf_counter()
    results = CALLS[name](argument).get("results", [])
    took = (time.perf_counter() - start) * 1_000
    print(json.dumps([took, [result["id"] for result in results]]), file=answers, flush=True)
memory.vector_store.client.close()
