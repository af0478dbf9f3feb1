from corpora.build_hook import plain_address, plain_play


def test_a_play_keeps_only_its_speeches():
    markdown = (
        "# Title\n\n### SCENE I. A room.\n\n_Enter two,\nslowly_\n\n"
        "**First Guard**  \n_\\[Aside]_  \nIt is late,'\\--and cold &amp; c.  \n\n_Knocking_\n\n"
        "Who knocks?\n\n**COOK & CLERK**  \nWe do.\n\n**CLERK**  \n_\\[Dies]_\n"
    )
    assert plain_play(markdown) == (
        "FIRST GUARD:\nIt is late,'--and cold etc.\nWho knocks?\n\nCOOK AND CLERK:\nWe do.\n"
    )


def test_an_address_keeps_only_what_its_author_said():
    transcript = (
        "A HEADING\n\nThe President. We waited 2½ years—[applause]—for it. [Laughter]\n\n"
        "Audience members. No!\n\n• It’s here.\n"
    )
    assert plain_address(transcript) == "We waited 2 1/2 years--for it.\n\nIt's here.\n"
