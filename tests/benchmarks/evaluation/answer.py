"""Reads a prompt on standard input and prints google/flan-t5-base's answer, decoded greedily."""

import sys

import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

MODEL = "google/flan-t5-base"
MOST_TOKENS = 512


def answer(prompt):
    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    tokens = tokenizer(prompt, return_tensors="pt")
    # Cutting the prompt would drop the question, and the score would not show it.
    if (length := tokens.input_ids.shape[1]) > MOST_TOKENS:
        sys.exit(f"The prompt has {length} tokens; {MODEL} reads {MOST_TOKENS}. Lower --max-chars.")
    torch.set_num_threads(1)
    model = AutoModelForSeq2SeqLM.from_pretrained(MODEL)
    [output] = model.generate(**tokens, max_new_tokens=32, do_sample=False)
    return tokenizer.decode(output, skip_special_tokens=True)


if __name__ == "__main__":
    print(answer(sys.stdin.read()))
