import pytest
from hypothesis import given
from hypothesis import strategies as st

from hub.base.redaction.masking import MASK, redact

# Made up, and joined here so that secret scanners pass over this file.
TAIL = "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
KEY_BODY = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7"
SECRETS = [
    *(prefix + TAIL for prefix in ("ghp_", "github_pat_", "glpat-", "sk-", "sk-ant-api03-")),
    *(prefix + TAIL for prefix in ("sk-proj-", "sk_live_", "xoxb-", "AIza", "npm_", "hf_")),
    "AKIA" + "IOSFODNN7EXAMPLE",
    "baton_" + "0123456789abcdefghjk" * 2,
    "eyJhbGciOiJIUzI1NiJ9" + ".eyJzdWIiOiIxMjM0NTY3ODkwIn0." + TAIL,
]


@pytest.mark.parametrize("secret", SECRETS)
@pytest.mark.parametrize("around", ["{}", "use {} here", 'key="{}",', "鍵は{}です", "MY_VAR={}"])
def test_tokens_are_masked_wherever_they_stand(secret, around):
    assert redact(around.format(secret)) == around.format(MASK)


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("postgresql://app:{}@db.example.test:5432/shop", "hunter2"),
        ("https://ana:{}@git.example.test/x.git", "p@ss:w0rd"),
        ("redis://:{}@cache", "s3cret"),
        ("Authorization: Bearer {}", TAIL),
        ("authorization: Basic {}", "YW5hOmh1bnRlcjI="),
        ("DB_PASSWORD={} ./migrate", "c0rrect-horse"),
        ('{{"api_key": "{}"}}', TAIL),
        ("aws_secret_access_key = {}", "wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY"),
        ("a {} b", f"-----BEGIN RSA PRIVATE KEY-----\n{KEY_BODY}\n-----END RSA PRIVATE KEY-----"),
        ("cut short: {}\nand then prose", f"-----BEGIN PRIVATE KEY-----\n{KEY_BODY}\n{KEY_BODY}"),
    ],
)
def test_only_the_credential_is_masked(text, secret):
    assert redact(text.format(secret)) == text.format(MASK)


@pytest.mark.parametrize(
    "value", ["Zq7xK2mPv9Lw4Rt8", "9f86d081884c7d659a2feaa0c55ad015", "k3J/x+Qm7Zt0bVw2Rn8LpA=="]
)
@pytest.mark.parametrize(
    "line",
    [
        *("password: `{}`", "**Password:** {}", "`DB_PASSWORD`: {}", "| API_TOKEN | {} |"),
        *("SECRET_KEY_BASE={}", "JWT_SECRET_PROD={}", "API_KEY_2={}", "KEYCLOAK_PASSWORD={}"),
        *("DB_PASS={}", "MYSQL_PWD={}", "ENCRYPTION_KEY={}", "AccountKey={};Suffix=test"),
        *("aws_secret_access_key     = {}", '"password" : "{}"', 'password := "{}"'),
        *('password: str = "{}"', r'"{{\"token\": \"{}\"}}"', "<password>{}</password>"),
        *("psql --password {}", "curl -u admin:{}", "curl -s \\\n  -u 'ana:{}' https://a.test"),
        *("mysql -u root -p{} shop", "docker login -u ci -p {}", "redis-cli -a {} ping"),
        *("- name: DB_PASSWORD\n  value: {}", "secret: |\n  {}", "name: x\r\ntoken: {}\r\n"),
        *("machine a.test login ana password {}", "https://a.test/b?sv=2027&sig={}&sp=r"),
        *("The password for staging is {}.", "secret: password: {}", "İİİ token={} 続く"),
        *("vault login {}", "gh secret set DEPLOY --body {}"),
        *('"secret": "host=db password={} port=1"', 'connect(password="{}")'),
    ],
)
def test_a_generated_value_is_masked_whole_in_any_syntax(line, value):
    assert redact(line.format(value)) == line.format(MASK)


@pytest.mark.parametrize(
    ("line", "secret"),
    [
        ("APP_KEY={}", f"base64:{TAIL}="),
        ("DB_PASSWORD={}", f"Pa$${TAIL}"),
        ("DB_PASSWORD={}", f"Summer2026&{TAIL}"),
        ("DB_PASSWORD={}", f"my.{TAIL}"),
        ("DB_PASSWORD={}", "x7#Kp!2m$Qz9)"),
        ("DB_PASSWORD={}", "sunshine"),
        ("DB_PASSWORD={}", "monkey-exchange-28"),
        ("DB_PASSWORD={}", f"{MASK}&{TAIL}"),
        ("DB_PASSWORD='{}'", "correct horse battery staple"),
        ("password: {} for staging", "Summer2026!"),
        ("SECRET_KEY='{}'", f"django-insecure-a$({TAIL}"),
        ("postgres://app:{}@db/x", f"ab/{TAIL}"),
        ("AWS_SESSION_TOKEN={} ./deploy", TAIL * 23),
        ('"SessionToken": "{}"', TAIL * 100),
    ],
)
def test_no_part_of_an_awkward_value_is_left(line, secret):
    assert redact(line.format(secret)) == line.format(MASK)


@pytest.mark.parametrize(
    "text",
    [
        "read the token from the environment",
        "fixed in 3f2a9c1e8b7d6f5a4c3b2a1908f7e6d5c4b3a291",
        "sha256:5dc9da79a70659a9ad559cb701ded9a2ab9d823aad2f4960cfe370eff4604328",
        "550e8400-e29b-41d4-a716-446655440000",
        "password = getpass.getpass()",
        "token = base64.b64encode(raw)",
        "secret = load_secret_v2(name)",
        "api_key=os.environ['API_KEY']",
        "token: refresh_token_v2",
        "max_tokens=40960000",
        "the bearer of bad news",
        "src/task-management-and-risk-assessment-2027.py",
        "docs/sk-learnpipelinewalkthrough.md",
        "@secret:prod-db-2027",
        "sk-learn-pipeline-utilities-for-the-team",
        "postgresql://app:${PASSWORD}@db/shop",
        "http://localhost:8080/users/ana@example.test",
        "git@git.example.test:acme/shop.git",
        "-----BEGIN PUBLIC KEY-----",
        "Password: argon2id with 64 MiB",
        "Access token: RS256-signed",
        "Color token: primary-500",
        "secret: prod/db/postgres-v2 in Vault",
        "Renamed the k8s secret: shop-db-credentials-v2",
        "token: src/auth/v2/refresh",
        "The token fix is 3f2a9c1e8b7d6f5a4c3b2a1908f7e6d5c4b3a291",
        "Idempotency-Key: 550e8400-e29b-41d4-a716-446655440000",
        "token_id=550e8400-e29b-41d4-a716-446655440000",
        "Expire refresh tokens ([#2342](https://git.example.test/2342))",
        "DB_PASSWORD=$DB_PASSWORD API_KEY=<your-key> TOKEN=${{ secrets.TOKEN }}",
        "POSTGRES_PASSWORD_FILE=/run/secrets/db PWD=/home/ana/shop",
        '"password": "This field is required."',
        "password = form.cleaned_data.password1",
        "docker run -u www-data:www-data --name mysql -p 3306:3306 mysql",
        "Fix login, then git add -p src/auth",
        "--- PASS: TestKeysFromURLs/v2 (0.00s)",
        "Moved password validation to src/auth/validators.py:42",
        "Password changed: 2027-01-02T14:00:00Z",
        "Refresh the token: t-4kq0z8m2xc",
        "smtp://username:password@mail.example.test",
        "Tests pass: 1520/1520",
        "token: 有効期限は30分です",
        "Token: обновляется каждый час",
    ],
)
def test_prose_hashes_and_code_are_left_alone(text):
    assert redact(text) == text


@given(st.lists(st.sampled_from([*SECRETS, " ", "\n", "password=", "://a:b@c", "é"])))
def test_redacting_twice_changes_nothing_more(pieces):
    once = redact(" ".join(pieces))
    assert redact(once) == once
    assert not any(secret in once for secret in SECRETS)


PIECES = [*"\"'`\\ \n=:;&<>([{}])$/@-.,|", "pw", "key", "TOKEN", "://", " is ", "curl -u a:", MASK]


@given(st.lists(st.sampled_from([*PIECES, TAIL, SECRETS[0], "abcdef"]), min_size=10))
def test_redaction_settles_on_any_jumble_of_syntax(pieces):
    once = redact("start " + "".join(pieces))
    assert once.startswith("start ")
    assert redact(once) == once


def test_a_lease_covers_a_file_under_a_masked_folder(hub):
    hub.boot("rose").claim(paths=[f"data/api_token={TAIL}/2027/part.csv"])
    assert not hub.boot("kai").claim(paths=["data/*/2027/part.csv"]).granted
    assert TAIL not in str(hub.api.ledger(project="shop"))


def test_a_path_that_looks_like_a_credential_still_has_one_owner(hub):
    hub.boot("rose").claim(paths=[f"keys/{SECRETS[0]}.txt"])
    assert not hub.boot("kai").claim(paths=["keys/ghp_*.txt"]).granted


def test_no_secret_is_stored_or_echoed(hub):
    secret = SECRETS[0]
    rose = hub.boot("rose", task=f"try {secret}")
    rose.claim(paths=["a.py"], reason=secret)
    rose.message(text=secret)
    rose.handoff(summary=secret, title=secret, todos=[secret], decisions=[secret], files=[secret])

    assert secret not in str(hub.api.ledger(project="shop"))
    assert f'"{MASK}"' in hub.boot("kai").briefing
    assert not any(secret.encode() in f.read_bytes() for f in hub.home.rglob("*") if f.is_file())


def test_a_restored_hubs_fencing_tokens_are_kept():
    number = "1798901234567890"
    for label in ("Granted a.py (token ", "fencing_token=", '"token": ', "The token is "):
        assert redact(label + number) == label + number
    for label in ("API_TOKEN=", "TOKEN=", "access_token=", "password: "):
        assert redact(label + number) == label + "[redacted]"
