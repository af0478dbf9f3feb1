"""GPT-2 as a reader: the fewer bits it needs for a text, the more fluent that is."""

from importlib import import_module
from math import log

_MODEL = "openai-community/gpt2"


class Reader:
    def __init__(self) -> None:
        self._torch, transformers = import_module("torch"), import_module("transformers")
        self._torch.set_num_threads(1)
        transformers.logging.disable_progress_bar()
        self._tokenizer = transformers.AutoTokenizer.from_pretrained(_MODEL)
        self._model = transformers.AutoModelForCausalLM.from_pretrained(_MODEL)

    def bits_per_character(self, text: str) -> float:
        """Of the text as a line of its own. Line breaks inside it are read as spaces."""
        line = " ".join(text.split())
        tokens = self._torch.tensor([self._tokenizer.encode("\n" + line)])
        with self._torch.inference_mode():
            logits = self._model(tokens).logits[0, :-1]
        nats = self._torch.nn.functional.cross_entropy(logits, tokens[0, 1:], reduction="sum")
        return float(nats) / log(2) / len(line)
