"""Manifests with which every runner is tested."""

from hypothesis import strategies as st

JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**63), 2**63) | st.text()
    | st.floats(allow_nan=False, allow_infinity=False),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
)  # fmt: skip

FAULTS = {
    "newer ustk": lambda m: m.update(format=99),
    "inside the bundle": lambda m: m["files"].update({"../x": ""}),
    "not listed": lambda m: m["stages"][0].update(file="/etc/passwd"),
    "repeat": lambda m: m["stages"][0].update(repeat=10**9),
    "a side": lambda m: m["input"].update(shape=[1, 1, 10**5, 10**5]),
    "wrong shape": lambda m: m["input"].update(shape=[1, 1, 8, 8]),
    "number of stages": lambda m: m.update(stages=m["stages"] * 200),
    "no earlier stage": lambda m: m["stages"].reverse(),
    "ports": lambda m: m["stages"][0].update(outputs={"other": "head"}),
    "needs format 2": lambda m: m["input"].update(shape=[1, 3, 32, 32]),
    "1 or 3": lambda m: m["input"].update(shape=[1, 2, 32, 32]),
    "stride": lambda m: m["golden"]["shipped"]["head"].update(stride=0),
    "always writes": lambda m: m["stages"][1].update(skip_if="head"),
}
