import pytest

from bot.learning.sensitive import holds_secret


@pytest.mark.parametrize(
    "text",
    [
        "the wifi password is Xk7qPz92Lm if you need it",
        "my password is sunshine",
        "the password for the minecraft server is creeper",
        "pw: hunter2",
        "pass hunter2 should work",
        "use Summer2024! as the password",
        "le mot de passe est soleil",
        "пароль: ромашка",
        "パスワードはさくらです",
        "try Xk7qPz92Lm",
        "ghp_" + "a1B2c3D4e5F6" * 3,
        "key 5f4dcc3b5aa765d61d8327deb882cf99",
        "AKIAIOSFODNN7EXAMPLE",
        "free game 7QX4M-9KD2P-LW8ZT",
        "the door code is 4821",
        "pin: 0412",
        "+1 202 555 0143",
        "+44 7700 900000",
        "it's (202) 555-0143, ok",
        "202-555-0143",
        "202.555.0143",
        "2025550143",
        "07700 900123",
        "06 39 98 12 34",
        "06.39.98.12.34",
        "電話は０９０１２３４５６７８です",
        "555-0143",
        "call me on 5550143",
        "4111 1111 1111 1111",
        "card 4242424242424242 exp 12/29",
        "3782-822463-10005",
    ],
)
def test_secrets(text):
    assert holds_secret(text)


@pytest.mark.parametrize(
    "text",
    [
        "x86_64",
        "2024",
        "i forgot my password again",
        "it says my password is wrong.",
        "pass the salt at 7",
        "Windows10 on a GTX1080Ti at 1920x1080",
        "see you 2024-03-01 16:30",
        "on 01/03/2024 at 12:30",
        "2022 2023 2024",
        "pi is 3.14159265358",
        "1000000000 or 1,234,567,890 or 1 000 000 000",
        "1 2 3 4 5 6 7 8 9 10",
        "kernel 2.6.15-23-386 on 192.168.100.101",
        "about 500-1000 people",
        "error code 404",
        "score 1234567",
        "<:Xk7qPz92Lm:123456789012345678>",
    ],
)
def test_ordinary_messages(text):
    assert not holds_secret(text)
