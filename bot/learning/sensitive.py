"""Recognising passwords, tokens, phone numbers and card numbers in a cleaned message.

A false alarm costs one message and a miss hands out a secret, so doubt counts against a message.
"""

import re

from bot.learning.cleaning import CUSTOM_EMOJI

_EMOJI = re.compile(CUSTOM_EMOJI)
# A quick look that most messages fail: a digit beside a letter, or three close together.
_ANY_FIGURE = re.compile(r"\d(?:(?<=[^\s\d.]\d)|[^\s\d.,]|[ .]?\d[ .()-]{0,3}\d)")

_PASSWORD = (
    "password|passwd|passphrase|passcode|passwort|pwd|pw|mot de passe|mdp|contraseña|senha"
    "|wachtwoord|hasło|şifre|пароль|पासवर्ड|パスワード|密码|密碼|비밀번호"
)
_ANY_PASSWORD = re.compile(_PASSWORD)
_PASSWORD_GIVEN = re.compile(
    rf"""(?<![a-z])(?:{_PASSWORD.replace(" ", "[ ]")})
    (?: (?:[ ](?:for|to|on|of)(?:[ ]\S{{1,30}}){{1,3}}?)? (?:[ ]is[ ]|['’]s[ ]|[ ]?[:=：][ ]?)
      | [ ](?:was|to[ ]be|est|c['’]est|ist|lautet|es|é|[-–—])[ ] | [は是] )
    (?:(?:now|just|still|simply)[ ])? (\S+)""",
    re.X,
)
# What people say about a password, as opposed to what it is.
_REMARKS = (
    "a about accepted all already also always an and asked at bad being blank but by changed "
    "correct disabled empty encrypted entered fine for good i if in incorrect invalid is it long "
    "lost my needed never no not now of ok on only or probably really required reset right same "
    "saved set so something stored strong that the there this to too used very weak what "
    "whatever when wrong you your"
)
_NO_SECRET = frozenset(["", *_REMARKS.split()])
_CREDENTIAL = re.compile(
    rf"(?<![a-z])(?:{_PASSWORD}|pass|psk|token|secret|(?:api|wifi|wep|wpa)[ _-]?key)(?![a-z])"
)
_LETTERS_AND_DIGITS = re.compile(
    r"(?<![\w/.-])(?=[^\s\d]{0,40}+\d)(?!\d++(?:\.\d|-))[\w!@#$%&*]{6,}"
)
_CODE_GIVEN = re.compile(
    r"\b(?:pin|cvv|cvc|otp|2fa|(?<!error )(?<!exit )code)(?: number)?(?: is|:)? ?\d{3}[ -]?\d*\b"
)
_RANDOM_CANDIDATE = re.compile(r"(?<![A-Za-z0-9])[A-Za-z0-9]{8,}+")
_CASE_RUN = re.compile(r"[A-Z]?[a-z]+|[A-Z]+|[0-9]+")
_LICENCE_KEY = re.compile(r"\b(?=[A-Z-]{0,30}\d)(?:[A-Z0-9]{4,6}-){2,8}[A-Z0-9]{4,6}\b")
_SHORTEST_TOKEN = 20

_NUMBER = re.compile(r"\+?\(?\d++(?:(?:[ .\-–/]|\) ?-?| ?\(| - )\d++)*+")
_GROUP = re.compile(r"\d+")
_NO_PHONE = re.compile(
    r"""\d+\.\d+ | (?!0\d)\d{1,3}(?:\.\d{1,3}){3}(?:\D.*)?  # a fraction; an IP address or a version
    | (?:19|20)\d\d[-/.]\d\d?[-/.]\d\d?(?:\D.*)? | \d\d?[-/.]\d\d?[-/.](?:19|20)\d\d(?:\D.*)?
    | (?:(?:19|20)\d\d\D+)+(?:19|20)\d\d""",
    re.X,
)
_LOCAL_PHONE = re.compile(r"[2-9]\d\d-\d{4}")
_CALL = re.compile(r"\b(?:call|text|ring|phone|tel|cell|mobile|whatsapp|my number)\b")
_PHONE_DIGITS = 9
_LOCAL_PHONE_DIGITS = 7


def holds_secret(text: str) -> bool:
    if "<" in text:
        text = _EMOJI.sub(" ", text)
    lower = text.lower()
    # Every stored message comes this way when a model loads, so quick looks go first.
    if _ANY_PASSWORD.search(lower) and _gives_password(lower):
        return True
    if not _ANY_FIGURE.search(text):
        return False
    return bool(
        any(_is_phone_or_card(number, lower) for number in _NUMBER.findall(text))
        or any(map(_looks_random, _RANDOM_CANDIDATE.findall(text)))
        or _LICENCE_KEY.search(text)
        or _CODE_GIVEN.search(lower)
        or (_CREDENTIAL.search(lower) and _LETTERS_AND_DIGITS.search(lower))
    )


def _gives_password(lower: str) -> bool:
    return any(value.strip(".,!?") not in _NO_SECRET for value in _PASSWORD_GIVEN.findall(lower))


def _looks_random(run: str) -> bool:
    """True of `Xk7qPz92Lm` and of a long key, but not of `Windows10` or `GTX1080Ti`."""
    if run.isalpha() or run.isdigit():
        return False
    pieces = len(_CASE_RUN.findall(run))
    if len(run) >= _SHORTEST_TOKEN:
        return pieces * 5 >= len(run) or run.isupper()
    return pieces >= 5 and pieces * 5 >= len(run) * 2


def _is_phone_or_card(number: str, lower: str) -> bool:
    if len(number) < _LOCAL_PHONE_DIGITS or _NO_PHONE.fullmatch(number):
        return False
    groups = _GROUP.findall(number)
    digits = "".join(groups)
    if number.startswith("+") and len(digits) >= _PHONE_DIGITS:
        return True
    # Round numbers, counting and version numbers.
    if len(digits.rstrip("0")) < 4 or len(digits) < 2 * len(groups) or digits.endswith("0" * 6):
        return False
    if len(digits) >= _PHONE_DIGITS:
        return "." not in number or min(map(len, groups[1:])) > 1
    if _LOCAL_PHONE.fullmatch(number) and not number.endswith("00"):
        return True
    return len(digits) >= _LOCAL_PHONE_DIGITS and _CALL.search(lower) is not None
