"""The general proof, with no numbers in it."""

from exactproj.derive import identities
from exactproj.derive.page import Page, Telling
from exactproj.exact.field import Field
from exactproj.proof.document import Document
from exactproj.proof.facts import Facts
from exactproj.proof.gate import Checked
from exactproj.proof.problem import Problem
from exactproj.publishing.derivation import Derivation
from exactproj.render.style import Style
from exactproj.render.writer import Chapter

TITLE = "Why the projection formula is right"


def theory() -> Derivation:
    page = Page(Facts(Problem("laws", Field())), Telling("full"))
    identities.theory(page)
    return Derivation(TITLE, [Chapter(Checked(Document(page.facts, tuple(page.blocks))))], Style())
