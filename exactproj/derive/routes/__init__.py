"""The routes to x̂, p and P. Each ends in a claim that what it found is the value in the answer.

normal     the normal equations, by row reduction or by the inverse
factored   through Gram–Schmidt, the pseudoinverse or the SVD
planes     along the normal vector
"""

from exactproj.derive.routes.normal import Route

__all__ = ["Route"]
