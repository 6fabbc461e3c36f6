"""That a problem is given what its topic declares, in the right sizes. A claim takes a 1×1 matrix for a scalar,
so it would not notice a wrong size by itself."""

from exactproj.errors import VerificationError
from exactproj.proof.facts import Facts

INPUTS = {"A", "b", "W", "ridge", "C", "d", "E", "points"}
# A letter is one size throughout, and a dot is any size.
SHAPES = dict(
    pair.split(":")
    for pair in """A:mn b:m1 W:mm ridge:11 C:kn d:k1 E:.m points:m. G:nn c:n1 s:11 W_basis:mm covariance:nn
    x_hat:n1 mu:k1 null_basis:n. projection:m1 error:m1 P:mm pinv:nm""".split()
)


def given(facts: Facts) -> set[str]:
    """The keys of the values that state the problem."""
    return {*facts.definition.given, *facts.definition.optional} & facts.values.keys()


def require_well_formed(facts: Facts) -> None:
    if missing := set(facts.definition.given) - facts.values.keys():
        raise VerificationError(f"the problem has no {min(missing)}")
    formulas = facts.formulas.keys() - {"at", *facts.definition.formulas}
    if foreign := formulas | INPUTS & facts.values.keys() - given(facts):
        raise VerificationError(f"a problem of this kind has no {min(foreign)}")
    letters = [letter for key in ("coordinates", "variable", "variables") for letter in facts.formulas.get(key, ())]
    if not all(letter.is_Symbol for letter in letters):
        raise VerificationError("a variable is not a letter")
    sizes = {"1": 1}
    sizes |= {"n": len(facts.formulas["basis"])} if "basis" in facts.formulas else {}
    sizes |= {"m": len(facts.formulas["coordinates"])} if "coordinates" in facts.formulas else {}
    sizes |= {"q": min(facts.values["A"].shape)} if facts.kind == "svd" else {}
    for key, shape in {**SHAPES, **facts.definition.sizes}.items():
        for letter, size in zip(shape, facts.values[key].shape if key in facts else ()):
            if letter != "." and sizes.setdefault(letter, size) != size:
                raise VerificationError(f"{key} has the wrong size")
