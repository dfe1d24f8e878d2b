"""Encrypts streams to age recipients, and decrypts them with identity files."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import IO, Any, Self

from hub.base.files import write_whole
from hub.base.redaction.masking import redact
from hub.base.settings import Settings
from hub.errors import Invalid, Refused

_AGE_HEADERS = (b"age-encryption.org/", b"-----BEGIN AGE ENCRYPTED FILE-----")

Recipient = Any
Identity = Any


def _pyrage() -> Any:
    try:
        import pyrage
    except ImportError as error:
        raise Refused(
            f"Encryption is unavailable on this machine ({error}). It needs pyrage, which has no "
            "wheel for Windows on ARM: with Rust installed, `pip install pyrage` builds it.",
            "no_encryption",
        ) from None
    return pyrage


def is_encrypted(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(64).startswith(_AGE_HEADERS)


def parse_recipients(texts: Iterable[str], place: str = "") -> list[Recipient]:
    """Public keys, each `age1…` or an SSH key's line. `place` names their file in errors."""
    recipients = []
    for text in map(str.strip, texts):
        pyrage = _pyrage()  # Inside the loop, so that an empty list needs no pyrage.
        kind = pyrage.ssh if text.startswith("ssh-") else pyrage.x25519
        try:
            recipients.append(kind.Recipient.from_str(text))
        except pyrage.RecipientError:
            shown = "A secret key" if "SECRET-KEY" in text.upper() else repr(redact(text)[:80])
            where = f" in {place}" if place else ""
            raise Invalid(
                f"{shown}{where} is not an age recipient. Give a public "
                "key: age1… as `baton keygen` prints it, or an ssh-ed25519 or ssh-rsa line.",
                "bad_recipient",
            ) from None
    return recipients


def key_lines(text: str) -> list[str]:
    """The lines of one of age's key files, without comments and blank lines."""
    return [line for line in map(str.strip, text.splitlines()) if line and line[0] != "#"]


def own_identity_file(settings: Settings) -> Path:
    """`BATON_IDENTITY`, or the key that `baton keygen` keeps in the home."""
    return Path(settings.get("IDENTITY") or settings.home / "identity.txt").expanduser()


def create_identity(path: Path) -> None:
    identity = _pyrage().x25519.Identity.generate()
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, f"# public key: {identity.to_public()}\n{identity}\n".encode())


def public_keys(path: Path) -> list[str]:
    identities = read_identities([path])
    if not isinstance(identities[0], _pyrage().x25519.Identity):
        raise Invalid(f"{path} is an SSH key. Its public key is in {path}.pub.", "bad_identity")
    return [str(identity.to_public()) for identity in identities]


def read_identities(paths: Iterable[Path]) -> list[Identity]:
    """The secret keys in files of `age-keygen`, or in SSH keys that have no passphrase."""
    pyrage = _pyrage()
    identities = []
    for path in paths:
        try:
            text = path.read_text(encoding="utf-8-sig")
            if text.lstrip().startswith("-----BEGIN"):
                found = [pyrage.ssh.Identity.from_buffer(text.strip().encode() + b"\n")]
            else:
                found = [pyrage.x25519.Identity.from_str(line) for line in key_lines(text)]
        except OSError as error:
            raise Invalid(
                f"Cannot read the identity file {path}: {error.strerror}. Name the file that "
                "holds your secret key with --identity or BATON_IDENTITY.",
                "bad_identity",
            ) from None
        except (pyrage.IdentityError, UnicodeError):
            found = []
        if not found:
            raise Invalid(
                f"{path} is not an identity file. It must hold AGE-SECRET-KEY-1… lines in UTF-8, "
                "or an SSH private key that has no passphrase.",
                "bad_identity",
            )
        identities += found
    return identities


class _CheckedWriter:
    """Raises a write's error on exit. pyrage ignores that of its last write, even a full disk."""

    def __init__(self, target: IO[bytes]) -> None:
        self._target = target
        self._failure: OSError | None = None

    def write(self, data: bytes) -> int:
        try:
            return self._target.write(data)
        except OSError as error:
            self._failure = error
            raise

    def flush(self) -> None:
        """Does nothing: the caller flushes the target."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._failure:
            raise self._failure


def encrypt(source: IO[bytes], target: IO[bytes], recipients: Sequence[Recipient]) -> None:
    if not recipients:
        raise Invalid("Encrypting needs at least one recipient.", "bad_recipient")
    pyrage = _pyrage()
    try:
        with _CheckedWriter(target) as writer:
            pyrage.encrypt_io(source, writer, list(recipients))
    except pyrage.EncryptError as error:
        raise Invalid(f"Encrypting failed: {error}.", "cannot_encrypt") from None


def decrypt(
    source: IO[bytes], target: IO[bytes], identities: Sequence[Identity], name: str | Path
) -> None:
    """Damage may be found only at the end, so discard `target` if this raises."""
    pyrage = _pyrage()
    with _CheckedWriter(target) as writer:
        try:
            pyrage.decrypt_io(source, writer, list(identities))
        except (pyrage.DecryptError, OSError) as error:
            raise _undecryptable(name, error) from None


def _undecryptable(name: str | Path, error: Exception) -> Invalid:
    if "no matching keys" in str(error).lower():
        return Invalid(
            f"{name} is encrypted to other keys than yours. Name the right identity file with "
            "--identity or BATON_IDENTITY.",
            "wrong_identity",
        )
    return Invalid(f"Cannot decrypt {name}, which may be cut short or damaged: {error}.", "damaged")
