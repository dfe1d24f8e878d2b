from base64 import b64decode

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hub.ledger import checkpoints, merkle
from hub.ledger.merkle import Frontier, leaf_hash, node_hash

# The test vectors of Certificate Transparency, as transparency-dev/merkle has them.
LEAVES = ["", "00", "10", "2021", "3031", "40414243", "5051525354555657"]
LEAVES = [*map(bytes.fromhex, LEAVES), bytes(range(0x60, 0x70))]
ROOTS = """
e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855
6e340b9cffb37a989ca544e6bb780a2c78901d3fb33738768511a30617afa01d
fac54203e7cc696cf0dfcb42c92a1d9dbaf70ad9e621f4bd8d98662f00e3c125
aeb6bcfe274b70a14fb067a5e5578264db0fa9b51af5e0ba159158f329e06e77
d37ee418976dd95753c1c73862b9398fa2a2cf9b4ff0fdfe8b30cd95209614b7
4e3bbb1f7b478dcfe71fb631631519a3bca12c9aefca1612bfce4c13a86264d4
76e67dadbcdf1e10e1b74ddc608abd2f98dfb16fbce75277b5232a127f2087ef
ddb89be403809e325750d3d263cd78929c2942b7942a34b77e122c9594a74c8c
5dc9da79a70659a9ad559cb701ded9a2ab9d823aad2f4960cfe370eff4604328
"""
KEY = "example.com/baton+4c4a38c1+AQOhB7/zzhC+HXDdGOdLwJln5NYwm6UNXx3chmQSVTG4"
SIGNATURE = (
    "TEo4wdrnEB9OYiZvV9tB7zdh7MpND8p4StbU7XGambUh5gDks4stT0uNtkfklxhhrlkE1gW9SSgDuGIFrAYXv7QSvQs="
)
RECEIPT = f"""c2sp.org/tlog-proof@v1
index 5
vBoGQ7EuTS18d5GPROD095qDi2z57FtcKD4fTYhZnms=
yoVOoSjtBQtBs1/8G4e46yveRh6eO1WW7Oa51ZdaCuA=
037kGJdt2VdTwcc4Yrk5j6Kiz5tP8P3+izDNlSCWFLc=

example.com/baton
8
XcnaeacGWamtVZy3Ad7ZoqudgjqtL0lgz+Nw7/RgQyg=

— example.com/baton {SIGNATURE}
"""


def stored(leaves):
    tree = Frontier()
    return dict(enumerate(map(tree.append, leaves)))


def obvious_root(leaves):
    if len(leaves) == 1:
        return leaf_hash(leaves[0])
    split = max(2**power for power in range(20) if 2**power < len(leaves))
    return node_hash(obvious_root(leaves[:split]), obvious_root(leaves[split:]))


@pytest.mark.parametrize(("size", "root"), list(enumerate(ROOTS.split())))
def test_known_roots(size, root):
    tree = Frontier()
    for leaf in LEAVES[:size]:
        tree = Frontier(tree.size, tree.packed())
        tree.append(leaf)
    assert tree.root().hex() == root
    assert merkle.root_of((0, size), stored(LEAVES)).hex() == root


def test_known_consistency_proof():
    assert merkle.consistency(3, 7) == [(2, 3), (3, 4), (0, 2), (4, 7)]


def test_known_receipt():
    seed, hashes = bytes(range(32)), stored(LEAVES)
    key = checkpoints.Verifier("example.com/baton", checkpoints.public_key(seed))
    signed = checkpoints.sign(seed, key.name, 8, merkle.root_of((0, 8), hashes))
    path = [merkle.root_of(span, hashes) for span in merkle.inclusion(5, 8)]
    assert (str(key), str(checkpoints.Receipt(5, path, signed))) == (KEY, RECEIPT)
    assert checkpoints.read_receipt(RECEIPT) == checkpoints.Receipt(5, path, signed)

    witness = "— witness.example AAAAAAAA\n"
    [checkpoint] = checkpoints.read_checkpoints(signed + witness)
    assert checkpoint.is_signed_by(key)
    assert checkpoint.root == b64decode(signed.split()[2])
    assert not checkpoints.read_checkpoints(signed.replace("\n8\n", "\n7\n"))[0].is_signed_by(key)


@given(st.integers(1, 70).flatmap(lambda n: st.tuples(st.just(n), st.integers(0, n - 1))))
def test_proofs_hold_and_no_altered_one_does(case):
    size, index = case
    leaves = [bytes([number]) for number in range(size)]
    hashes, root, old_root = stored(leaves), obvious_root(leaves), obvious_root(leaves[: index + 1])
    wrong = leaf_hash(b"wrong")
    checks = {
        merkle.inclusion: (index, merkle.includes, (leaf_hash(leaves[index]),), ()),
        merkle.consistency: (index + 1, merkle.extends, (), (old_root,)),
    }
    for spans, (place, holds, leaf, old) in checks.items():
        proof = [merkle.root_of(span, hashes) for span in spans(place, size)]
        assert proof == [obvious_root(leaves[start:end]) for start, end in spans(place, size)]
        assert holds(root, size, *old, place, *leaf, proof)
        assert not holds(wrong, size, *old, place, *leaf, proof)
        assert not holds(root, size, *[wrong] * len(old), place, *[wrong] * len(leaf), proof)
        assert not holds(root, size, *old, size + 1, *leaf, proof)
        altered = [[*proof[:n], wrong, *proof[n + 1 :]] for n in range(len(proof) + 1)]
        for bad in altered + [proof[1:]] * bool(proof):
            assert not holds(root, size, *old, place, *leaf, bad)
