"""GPT-2 as a reader: the fewer bits it needs for a text, the more fluent that is."""

from importlib import import_module
from math import log

_MODEL = "openai-community/gpt2"
_BATCH = 16


class Reader:
    def __init__(self) -> None:
        self._torch, transformers = import_module("torch"), import_module("transformers")
        self._torch.set_num_threads(1)
        transformers.logging.disable_progress_bar()
        self._tokenizer = transformers.AutoTokenizer.from_pretrained(_MODEL)
        self._model = transformers.AutoModelForCausalLM.from_pretrained(_MODEL)

    def bits_per_character(self, texts: list[str]) -> list[float]:
        """Of each text as a line of its own, shortest first. Line breaks are read as spaces."""
        lines = [" ".join(text.split()) for text in texts]
        encoded = [(self._tokenizer.encode("\n" + line), len(line)) for line in lines]
        encoded.sort(key=lambda pair: len(pair[0]))
        bits = []
        for start in range(0, len(encoded), _BATCH):
            batch = encoded[start : start + _BATCH]
            # Padding comes after a text, where it cannot change the predictions for it.
            width = len(batch[-1][0])
            tokens = self._torch.tensor([ids + [0] * (width - len(ids)) for ids, _ in batch])
            with self._torch.inference_mode():
                logits = self._model(tokens[:, :-1]).logits
            for row, (ids, size) in enumerate(batch):
                nats = self._torch.nn.functional.cross_entropy(
                    logits[row, : len(ids) - 1], tokens[row, 1 : len(ids)], reduction="sum"
                )
                bits.append(float(nats) / log(2) / size)
        return bits
