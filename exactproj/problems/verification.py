"""`verify`."""

from exactproj.certificates.verifying import Verified, verified
from exactproj.isolation import isolated
from exactproj.publishing import files


@isolated
def verify(path: files.PathLike) -> Verified:
    """The number of claims in a certificate, if they all hold. Raises VerificationError if not."""
    return verified(files.read_text(path))
