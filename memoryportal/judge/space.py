import hashlib
from functools import cache
from pathlib import Path


@cache
def embedding_space() -> str:
    """Names the space that vectors lie in. Those from another training cannot be compared."""
    projection = Path(__file__).parent / "weights" / "projection.safetensors"
    return hashlib.sha256(projection.read_bytes()).hexdigest()[:16]
