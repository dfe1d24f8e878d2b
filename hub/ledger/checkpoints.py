"""C2SP's signed notes, checkpoints and proofs, with Ed25519. Bad text raises `ValueError`."""

import re
from base64 import b64decode, b64encode
from collections.abc import Sequence
from hashlib import sha256

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from msgspec import Struct

_ED25519 = b"\x01"
_HASH = "[A-Za-z0-9+/]{43}="
_NUMBER = "0|[1-9][0-9]{0,14}"
_NOTE = re.compile(rf"^((\S+)\n({_NUMBER})\n({_HASH})\n)\n((?:— \S+ \S+\n)+)", re.MULTILINE)
PROOF_HEADER = "c2sp.org/tlog-proof@v1"
_PROOF = re.compile(
    rf"{re.escape(PROOF_HEADER)}\n(?:extra (\S*)\n)?index ({_NUMBER})\n((?:{_HASH}\n)*)\n(.+)",
    re.DOTALL,
)


def b64(data: bytes) -> str:
    return b64encode(data).decode()


def public_key(seed: bytes) -> bytes:
    return Ed25519PrivateKey.from_private_bytes(seed).public_key().public_bytes_raw()


class Verifier(Struct, frozen=True):
    name: str
    public: bytes

    @property
    def id(self) -> bytes:
        return sha256(f"{self.name}\n".encode() + _ED25519 + self.public).digest()[:4]

    def __str__(self) -> str:
        return f"{self.name}+{self.id.hex()}+{b64(_ED25519 + self.public)}"


class Checkpoint(Struct, frozen=True):
    origin: str
    size: int
    root: bytes
    text: str
    """What was signed."""
    signatures: list[tuple[str, bytes]]

    def is_signed_by(self, key: Verifier) -> bool:
        """Other keys' signatures, such as witnesses', are ignored."""
        own = [sig[4:] for name, sig in self.signatures if (name, sig[:4]) == (key.name, key.id)]
        try:
            for signature in own:
                Ed25519PublicKey.from_public_bytes(key.public).verify(signature, self.text.encode())
        except InvalidSignature:
            return False
        return bool(own)


def sign(seed: bytes, origin: str, size: int, root: bytes) -> str:
    text = f"{origin}\n{size}\n{b64(root)}\n"
    signature = Ed25519PrivateKey.from_private_bytes(seed).sign(text.encode())
    return f"{text}\n— {origin} {b64(Verifier(origin, public_key(seed)).id + signature)}\n"


def _tidy(text: str) -> str:
    """Remove the byte order mark, CRLF and spaces that editors, git and the clipboard add."""
    lines = text.removeprefix("\ufeff").strip().splitlines()
    return "".join(f"{line.strip()}\n" for line in lines)


def read_checkpoints(text: str) -> list[Checkpoint]:
    """One or more checkpoints. Around them may be blank lines and `#` comments."""
    text = _tidy(text)
    notes = list(_NOTE.finditer(text))
    if not notes or re.search("^[^#\n]", _NOTE.sub("", text), re.MULTILINE):
        raise ValueError("it must be an origin, a size, a root, a blank line and a signature")
    return [_checkpoint(*note.groups()) for note in notes]


def _checkpoint(text: str, origin: str, size: str, root: str, lines: str) -> Checkpoint:
    signed = (line.split()[1:] for line in lines.splitlines())
    signatures = [(name, b64decode(signature, validate=True)) for name, signature in signed]
    return Checkpoint(origin, int(size), b64decode(root), text, signatures)


class Receipt(Struct):
    index: int
    hashes: Sequence[bytes]
    checkpoint: str
    extra: bytes = b""

    def __str__(self) -> str:
        lines = [PROOF_HEADER]
        if self.extra:
            lines.append(f"extra {b64(self.extra)}")
        lines += [f"index {self.index}", *map(b64, self.hashes), "", self.checkpoint]
        return "\n".join(lines)


def read_receipt(text: str) -> Receipt:
    if (proof := _PROOF.fullmatch(_tidy(text))) is None:
        raise ValueError("it must be a header, an index, hashes, a blank line and a checkpoint")
    extra, index, hashes, checkpoint = proof.groups("")
    return Receipt(int(index), [*map(b64decode, hashes.split())], checkpoint, b64decode(extra))
