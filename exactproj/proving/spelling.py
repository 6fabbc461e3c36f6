"""The many ways to write a statement, in Unicode, LaTeX or words, brought to one list of tokens."""

import re
import unicodedata

from exactproj.errors import InputError, quoted
from exactproj.proof.statements import PROPERTIES

GREEK = dict(
    zip("αβγδεθκλμνρστω", "alpha beta gamma delta epsilon theta kappa lambda mu nu rho sigma tau omega".split())
)
SPACES = {"col": "col", "range": "col", "im": "col", "row": "row", "null": "null", "nul": "null", "ker": "null"}
SPELLINGS = [
    (r"\\(?:left|right|quad|[,;! ])(?![a-z])|\\(?:mathbf|vec|operatorname|mathrm|mathsf|text)\s*\{(\w+)\}|\$", r" \1 "),
    (r"\^\s*\{?\s*-\s*(?:T|\\top)\s*\}?|⁻ᵀ", "^-1'"),
    (r"\^\s*(?:\{\s*(?:T|t|\\top|⊤)\s*\}|T|t(?![a-z])|\\top|⊤)|[ᵀ′’]", "'"),
    (r"\^\s*\{?(?:\\dagger|†)\}?|[⁺†]", "^+"),
    (r"\^\s*(?:\{\s*(?:\\?perp|⊥)\s*\}|\\?perp|⊥)", "°"),
    (r"\\hat\s*\{?([a-zA-Z])\}?", "\\1\u0302"),
    (r"\^\s*[{(]\s*([-+]?[0-9]*)\s*[})]", r"^\1"),
    (r"\|\||‖|\\\||\\[lr]?[vV]ert", "|"),
    (r"≤|\\leq?(?![a-z])", "<="),
    (r"≥|\\geq?(?![a-z])", ">="),
    (r"≠|\\neq?(?![a-z])", "!="),
    (r"[∈⊂⊆]|\\subset(?:eq)?|\b(?:is|lies) in\b", " in "),
    (r"⊥|\bis (?:perpendicular|orthogonal) to\b", " perp "),
    (r"[−–]", "-"),
    (r"[·⋅*]|\\cdot", "·"),
    (r"==", "="),
    (r"\\(?=[a-z])", " "),
]
AMBIGUOUS = {
    r"I_?\{?[0-9₀-₉ₙₘ]|I_\{?[a-z]": "write I alone, which takes the size that fits",
    r"\^\s*[{(]?-?1\s*/\s*[0-9]": "a matrix has no fractional power here",
    r"(?<![\w^{.-])1\s*(?:'|ᵀ|\^\{?T)": "1 is a number here, so give the vector of ones a letter",
}
OTHER_WORDS = {
    "is an orthogonal projection matrix": "projection",
    "is an orthogonal projection": "projection",
    "is a projection matrix": "projection",
    "is a projector": "projection",
    "is an orthogonal matrix": "orthogonal",
    "is skew symmetric": "skew-symmetric",
    "is antisymmetric": "skew-symmetric",
    "is nonsingular": "invertible",
    "is symmetric positive definite": "definite",
    "has linearly independent columns": "independent",
    "has linearly independent rows": "independent rows",
    "has full column rank": "independent",
    "has full row rank": "independent rows",
}
WORDS = {words: name for name, words in PROPERTIES.items()} | OTHER_WORDS
NAME = rf"(?:{'|'.join(GREEK.values())}|[A-Za-z])\u0302?(?:_?[0-9]+|_\{{[0-9]+\}})?"
_TOKEN = re.compile(
    rf"(?i:{'|'.join([*SPACES, 'perp', 'trace', 'tr'])})(?=\s*\()"
    rf"|\b(?:in|perp)\b|{NAME}|\^(?:-?[0-9]+|\+)|[0-9]*\.[0-9]+|[0-9]+|[<>!]=|\S"
)


def tokenised(written: str) -> tuple[list[str], str]:
    """The tokens of its formulas, and the property that it ends in, such as "symmetric", if it has one."""
    text, quality = _in_plain_signs(written), ""
    if described := re.fullmatch(r"(?s)(.*?)\b((?:is|has)\b.*)", text):
        text, words = described[1], " ".join(described[2].lower().split())
        if words not in WORDS:
            raise InputError(f"after a matrix, expected one of: {', '.join(PROPERTIES.values())}")
        quality = WORDS[words]
    known = "|".join([*GREEK.values(), *SPACES, "perp", "trace", "tr"])
    if word := re.search(r"[a-z]{3,}", re.sub(known, " ", text, flags=re.IGNORECASE)):
        raise InputError(f"the word {quoted(word[0])} is not in the language")
    return _TOKEN.findall(text), quality


def _in_plain_signs(written: str) -> str:
    text = unicodedata.normalize("NFD", written.replace("≠", "!="))  # which parts a hat from its letter
    text = re.sub("[⁰¹²³⁴-⁹⁻]+(?!ᵀ)", lambda raised: "^" + unicodedata.normalize("NFKC", raised[0]), text)
    text = re.sub("[₀-₉]", lambda lowered: unicodedata.normalize("NFKC", lowered[0]), text)
    text = "".join(f" {GREEK[c]} " if c in GREEK else c for c in text)
    for pattern, plain in SPELLINGS:
        text = re.sub(pattern, plain, text)
    if not written.isascii():  # a Greek letter gets back its subscript
        text = re.sub(rf"({'|'.join(GREEK.values())}) (?=_?[0-9])(?<!  )", r"\1", text)
    return text


def require_one_reading(claim: str, givens: str) -> None:
    """Books use these for other things than the matrices and numbers that they would be read as."""
    whole = f"{claim} ; {givens}"
    for letter, space in (("N", "null"), ("C", "col"), ("R", "col")):
        if f"{letter}(" in whole and not re.search(rf"{letter}(?!\(|[a-z]{{2}})", whole):
            raise InputError(
                f"{letter}( ) could be a space or a product: write {space}( ), or put a space after {letter}"
            )
    if re.search("O(?![a-z]{2})", claim) and "O" not in givens:
        raise InputError("O could be zero or a matrix: write 0, or use another letter")
    for pattern, advice in AMBIGUOUS.items():
        if found := re.search(pattern, whole):
            raise InputError(f"{quoted(found[0])}: {advice}")
