"""Where a sentence ends."""

import re

SENTENCE_MARKS = ".!?…‼⁇⁈⁉。｡．！？।॥۔؟։።፧။។៕།᙮\u037e"
"""What can end a sentence, in the Latin, East Asian, Indic, Arabic and other scripts."""

_CLOSERS = "\"'”’“‘»«›)]}」』）】*_"
# These lead on to a name, a number or an example. "etc." and "Jr." often do end a sentence.
_TITLES = (
    "Mr Mrs Ms Mx Dr Prof St Mt Ft Rev Fr Hon Capt Cpt Col Gen Lt Lieut Maj Sgt Cmdr Adm Gov Sen "
    "Rep Pres Messrs Mme Mlle Mgr MM Sra Srta Dra Hr Nr Fig Vol"
)
_ABBREVIATIONS = "mr mrs dr prof vs cf viz pp approx bzw ca vgl ул проф тов см"
_LEADS_ON = frozenset(f"{_TITLES} {_TITLES.upper()} {_ABBREVIATIONS}".split())
_LAST_WORD = re.compile(r"(?<![\w'’])(?:[^\W\d_]\.)*[^\W\d_]+\Z")
_LOOK_BACK = 40


def ends_sentence(text: str) -> bool:
    """Whether `text` stops at a sentence's end. Closing quotes and whitespace may follow the mark.

    Only the last few characters are read. While text is still growing, ask once the whitespace
    has come: "3." may yet become "3.14".
    """
    # French sets its closing quotation mark off with a space.
    tail = text[-_LOOK_BACK:].rstrip().removesuffix("»").rstrip().rstrip(_CLOSERS)
    if not tail or tail[-1] not in SENTENCE_MARKS:
        return False
    if tail[-1] != "." or not (match := _LAST_WORD.search(tail[:-1])):
        return True
    word = match[0]
    is_initial = len(word) == 1 and word.isupper() and word != "I"
    return not (is_initial or "." in word or word in _LEADS_ON)
