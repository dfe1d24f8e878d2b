"""Values that are easy to mistake: passphrases, unescaped URL passwords and large numbers."""

import pytest

from hub.base.redaction.masking import MASK, redact


@pytest.mark.parametrize("words", ["correct horse battery", "Blue Maple Rocket 7"])
@pytest.mark.parametrize(
    "line",
    [
        *("password = '{}'", 'connect(password="{}")', 'password := "{}"', "db_pass = '{}'"),
        *('password: str = "{}"', '{{"password": "{}"}}', "'password' => '{}',", "pwd: '{}'"),
        "phone_pass = '{}'",
    ],
)
def test_a_quoted_passphrase_is_masked(line, words):
    assert redact(line.format(words)) == line.format(MASK)


@pytest.mark.parametrize("password", ["p@ss/w0rd", "p@s/s@w/0rd", "@pass/w0rd", "p@ss@!/x"])
@pytest.mark.parametrize("url", ["postgres://a:{}@db/x", "https://a:{}@git.example.test/x.git"])
def test_a_password_with_at_signs_and_slashes_is_masked_whole(url, password):
    assert redact(url.format(password)) == url.format(MASK)


@pytest.mark.parametrize(
    "url",
    [
        "https://a:{}@npm.example.test/@shop/cart",
        "git+https://a:{}@git.example.test/x.git@v2",
        "http://a:{}@localhost:8080/users/ana@example.test",
        "docker://a:{}@registry.example.test/shop@sha256:9f2c",
        "oci://a:{}@registry.example.test:5000/shop@sha256:9f2c",
        "git://a:{}@git.example.test/x.git@v2",
        "postgres://a:{}@db/x?application_name=ana@laptop",
        "postgres://a:{0}@db/x;redis://b:{0}@cache",
        "postgres://a:{}@db/x@",
    ],
)
def test_an_at_sign_after_the_host_is_not_part_of_the_password(url):
    assert redact(url.format("hunter2")) == url.format(MASK)


@pytest.mark.parametrize(
    "text",
    [
        "token_count: 123456789012",
        "tokenCount = 123456789012",
        '"total_tokens": 123456789012',
        "TOKEN_LIMIT=123456789012",
        "token_expires_at: 1798901234567",
        "token_count is 1234567890123456",
        '"password": "must not be blank"',
        "'password' => 'Wachtwoord vergeten'",
        'pass: "all checks green"',
        'render_pass = "shadow map"',
        '{"firstPass": "parse all imports"}',
        'one-pass: "reads each file"',
        'pwd: "/home/ana/my project"',
        r"pwd = 'C:\Program Files\shop'",
        "mysql://root:@localhost/shop",
    ],
)
def test_quantities_and_messages_are_left_alone(text):
    assert redact(text) == text


@pytest.mark.parametrize(
    ("label", "secret"),
    [
        ("PASSWORD_ADMIN=", "123456789012"),
        ("token_account: ", "123456789012"),
        ("token_count: ", "Zq7xK2mPv9Lw4Rt8"),
    ],
)
def test_only_a_number_under_the_name_of_a_quantity_is_spared(label, secret):
    assert redact(label + secret) == label + MASK
