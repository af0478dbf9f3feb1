"""Encryption of stored text."""

import os
import secrets

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from bot.errors import ExitCode, StartupError

_KEY_BYTES = 32
NONCE_BYTES = 12


class UndecryptableError(Exception):
    """The key is wrong, or the row was damaged or moved."""


def new_key() -> str:
    return secrets.token_hex(_KEY_BYTES)


class Cipher:
    """AES-256-GCM. Text opens only for the id it was sealed for, so it cannot change rows."""

    def __init__(self, key: str) -> None:
        try:
            self._aes = AESGCM(bytes.fromhex(key) if len(key) == 2 * _KEY_BYTES else b"")
        except ValueError:
            raise StartupError(
                ExitCode.BAD_SETTING,
                "MARKOV_SECRET_KEY must be 64 hexadecimal digits. Check that it was copied whole, "
                "or make a first one with `python -m bot key`.",
            ) from None

    def seal(self, text: str, owner_id: int) -> bytes:
        nonce = os.urandom(NONCE_BYTES)
        return nonce + self._aes.encrypt(nonce, text.encode(), owner_id.to_bytes(8))

    def open(self, sealed: bytes, owner_id: int) -> str:
        nonce, body = sealed[:NONCE_BYTES], sealed[NONCE_BYTES:]
        try:
            return self._aes.decrypt(nonce, body, owner_id.to_bytes(8)).decode()
        except InvalidTag, ValueError:
            raise UndecryptableError from None
