"""Pickling and copying for objects that hold FLINT's matrices and balls, which cannot do so themselves."""

import io
import pickle
from typing import Any

from flint import arb, arb_mat, ctx, fmpq_mat, fmpq_mpoly, fmpq_mpoly_ctx, fmpz, fmpz_mat, nmod_mat

from exactproj import deferred_sympy as sp
from exactproj.isolation import isolated


class Picklable:
    @isolated
    def __getstate__(self) -> bytes:
        _Pickler(stream := io.BytesIO()).dump(vars(self))
        return stream.getvalue()

    @isolated
    def __setstate__(self, state: bytes) -> None:
        vars(self).update(pickle.loads(state))


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        match value:
            case fmpz_mat() | fmpq_mat() | arb_mat():
                return type(value), (value.nrows(), value.ncols(), value.entries())
            case nmod_mat():
                return nmod_mat, (value.nrows(), value.ncols(), list(map(int, value.entries())), value.modulus())
            case arb():
                return _ball, (value.mid().man_exp(), value.rad().man_exp())
            case fmpq_mpoly_ctx():
                return _ring, (value.names(),)
            case fmpq_mpoly():
                return _polynomial, (value.context(), value.to_dict())
            case sp.Add() | sp.Mul() | sp.Pow() | sp.Rel() | sp.exp() | sp.log() | sp.Piecewise():
                return _as_written, (type(value), value.args)  # SymPy's own pickles simplify as they load
        return NotImplemented


def _ball(middle: tuple[fmpz, fmpz], radius: tuple[fmpz, fmpz]) -> arb:
    with ctx.workprec(middle[0].bit_length() + 2):
        return arb(middle, radius)


def _ring(names: tuple[str, ...]) -> fmpq_mpoly_ctx:
    return fmpq_mpoly_ctx.get(names, "lex")


def _polynomial(ring: fmpq_mpoly_ctx, terms: dict[tuple[int, ...], Any]) -> fmpq_mpoly:
    return ring.from_dict(terms)


def _as_written(kind: type[sp.Basic], arguments: tuple[sp.Basic, ...]) -> sp.Basic:
    return kind(*arguments, evaluate=False)
