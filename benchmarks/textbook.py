"""The textbook's dict of dicts, as a script that imports no more than it must.

Usage: textbook.py generate K T | fix K TEXT | freq KGRAM, with the text on standard input.
"""

import sys

Model = dict[str, dict[str, int]]


def build(text: str, k: int) -> Model:
    ring = text + text[:k]
    model: Model = {}
    for position in range(len(text)):
        kgram, char = ring[position : position + k], ring[position + k]
        counts = model.get(kgram)
        if counts is None:
            counts = model[kgram] = {}
        counts[char] = counts.get(char, 0) + 1
    return model


def generate(model: Model, kgram: str, length: int) -> str:
    from random import random

    drawn = list(kgram)
    for _ in range(length - len(kgram)):
        counts = model[kgram]
        rank = random() * sum(counts.values())
        for char, count in counts.items():
            rank -= count
            if rank < 0:
                drawn.append(char)
                kgram = (kgram + char)[1:]
                break
    return "".join(drawn)


def fix(model: Model, k: int, noisy: str) -> str:
    def score(window: str) -> float:
        product = 1.0
        for start in range(len(window) - k):
            counts = model.get(window[start : start + k], {})
            product *= counts.get(window[start + k], 0) / (sum(counts.values()) or 1)
        return product

    for gap in [position for position, char in enumerate(noisy) if char == "~"]:
        before, after = noisy[gap - k : gap], noisy[gap + 1 : gap + 1 + k]
        candidates = list(model.get(before, "~"))
        scores = [score(before + char + after) for char in candidates]
        best = candidates[scores.index(max(scores))]
        noisy = noisy[:gap] + best + noisy[gap + 1 :]
    return noisy


def main(command: str, *arguments: str) -> object:
    text = sys.stdin.buffer.read().decode()
    if command == "freq":
        return build(text, len(arguments[0])).get(arguments[0])
    k = int(arguments[0])
    if command == "fix":
        return fix(build(text, k), k, arguments[1])
    return generate(build(text, k), text[:k], int(arguments[1]))


if __name__ == "__main__":
    sys.stdout.buffer.write(f"{main(*sys.argv[1:])}\n".encode())
