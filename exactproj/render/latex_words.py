"""Words as words in LaTeX. Only ASCII is written, so that every engine reads it alike."""

import unicodedata
import warnings
from collections.abc import Iterable
from functools import reduce

from exactproj.reading.authored import DOUBLE_STRUCK, SIGNS
from exactproj.render.notation import GREEK

SPECIALS = {
    **{character: f"$\\{name}$" for name, character in SIGNS.items()},
    **{double: rf"$\mathbb{{{letter}}}$" for double, letter in DOUBLE_STRUCK.items()},
    **{small: f"$^{{{plain}}}$" for small, plain in zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺ᵀᴴⁿ", "0123456789-+THn")},
    "√": r"$\surd$",
    "µ": r"$\mu$",
    "Ω": r"$\Omega$",
    **{c: "\\" + c for c in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    "[": "{[}",
    "]": "{]}",
    "–": "--",
    "—": "---",
    "“": "``",
    "”": "''",
    "’": "'",
    "‘": "`",
    "×": r"$\times$",
    "≈": r"$\approx$",
    "−": "$-$",
    "…": r"\dots{}",
    "⋯": r"$\cdots$",
    "⋮": r"$\vdots$",
    "∞": r"$\infty$",
    "€": r"\texteuro{}",
    **{letter: f"$\\{name}$" for name, letter in GREEK.items()},
    **{small: f"$_{k}$" for k, small in enumerate("₀₁₂₃₄₅₆₇₈₉")},
}
NAMED = """° textdegree £ pounds ¥ textyen ¢ textcent § S ¶ P © textcopyright ® textregistered ™ texttrademark
‰ textperthousand · textperiodcentered • textbullet « guillemotleft » guillemotright „ quotedblbase ¡ textexclamdown
¿ textquestiondown ½ textonehalf ¼ textonequarter ¾ textthreequarters ª textordfeminine º textordmasculine ß ss æ ae
Æ AE œ oe Œ OE ø o Ø O ł l Ł L đ dj Đ DJ ð dh Ð DH þ th Þ TH ŋ ng Ŋ NG ı i""".split()
SPECIALS |= {character: f"\\{name}{{}}" for character, name in zip(NAMED[::2], NAMED[1::2])}
ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0328", "`'^~=u.\"rHvdck")
)
RUSSIAN = "a b v g d e zh z i ishrt k l m n o p r s t u f h c ch sh shch hrdsn ery sftsn erev yu ya yo ii yi ie"
CYRILLIC = dict(zip("абвгдежзийклмнопрстуфхцчшщъыьэюяёіїє", RUSSIAN.split()))
CYRILLIC |= {letter.upper(): name.upper() for letter, name in CYRILLIC.items()}
# TeX's Cyrillic fonts are a package of their own. Without them, the second argument is printed.
CYRILLIC_PREAMBLE = r"""\newcommand\cyrillic[2]{#2}
\newcommand\cyrillicglyphs[2]{{\fontencoding{T2A}\fontfamily{cmr}\selectfont #1}}
\IfFileExists{t2aenc.def}{\usepackage[T2A,T1]{fontenc}\let\cyrillic\cyrillicglyphs}{}"""


class Escaper:
    def __init__(self) -> None:
        self.cyrillic, self.missing = set[str](), set[str]()  # the characters of each sort that were met

    def __call__(self, text: str) -> str:
        return "".join(map(self._spelled, unicodedata.normalize("NFC", text)))

    def warn(self) -> None:
        """Says which characters may not be printed as themselves."""
        if self.missing:
            message = (
                f"LaTeX has no glyph for {_listed(self.missing)}, so code points such as (U+…) stand in their place"
            )
            warnings.warn(f"{message}; HTML and Markdown keep them", stacklevel=2)
        if self.cyrillic:
            needs = "needs TeX's Cyrillic fonts (on Debian: texlive-lang-cyrillic)"
            warnings.warn(f"{_listed(self.cyrillic)} {needs}, and is printed as code points without them", stacklevel=2)

    def _spelled(self, c: str) -> str:
        if c in SPECIALS or c.isspace():
            return SPECIALS.get(c, " ")
        if c.isascii() and c.isprintable():
            return c
        code_point, (base, *marks) = f"(U+{ord(c):04X})", list(unicodedata.normalize("NFD", c))
        if c in CYRILLIC:
            self.cyrillic.add(c)
            return rf"\cyrillic{{\{'CYR' if c.isupper() else 'cyr'}{CYRILLIC[c]}}}{{{code_point}}}"
        if marks and base.isascii() and base.isalpha() and all(mark in ACCENTS for mark in marks):
            return reduce(lambda letter, mark: f"\\{ACCENTS[mark]}{{{letter}}}", marks, base)
        self.missing.add(c)
        return code_point


def _listed(characters: Iterable[str]) -> str:
    shown = sorted(c if c.isprintable() else f"U+{ord(c):04X}" for c in characters)
    return " ".join(shown[:8]) + (" …" if len(shown) > 8 else "")
