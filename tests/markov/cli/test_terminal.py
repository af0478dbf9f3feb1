from markov.cli.terminal import show_controls


def test_controls_become_symbols_and_text_stays():
    assert (
        show_controls("a\x1b[2J\r\x7f\x9b\u202e\u2066\u200fb") == "a␛[2J␍␡\ufffd\ufffd\ufffd\ufffdb"
    )
    assert show_controls("שלום\t👩\u200d👧\n") == "שלום\t👩\u200d👧\n"
