"""Every way of saying no, in one shape."""

from collections.abc import Iterable, Mapping
from http import HTTPStatus
from pathlib import PurePath

from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from fracas.errors import BadInput, Fault, dotted
from fracas.games.questions import Stale
from fracas.reports.document import printable

_MOST_FAULTS = 200


class Problem(BaseModel):
    message: str = Field(description="All of the rest, in one line")
    cause: str
    field: str = Field(description="A dotted path, or empty")
    rule: str | None
    file: str | None
    line: int | None = Field(description="In a sheet, the row")


class Refusal(BaseModel):
    faults: list[Problem]


def problems(faults: Iterable[Fault]) -> list[Problem]:
    return [_problem(fault) for fault in list(faults)[:_MOST_FAULTS]]


def _problem(fault: Fault) -> Problem:
    # Where the data folder lies is nobody's business.
    fault = fault._replace(file=printable(PurePath(fault.file).name) if fault.file else None)
    return Problem(
        message=printable(str(fault)),
        cause=printable(fault.cause),
        field=printable(dotted(fault.field)),
        rule=fault.rule,
        file=fault.file,
        line=fault.line,
    )


def refusal(error: Exception) -> tuple[int, Refusal]:
    status: int = HTTPStatus.UNPROCESSABLE_ENTITY
    faults: Iterable[Fault]
    match error:
        case Stale():
            status, faults = HTTPStatus.CONFLICT, error.faults
        case BadInput():
            faults = error.faults
        case RequestValidationError():
            faults = (Fault(found["msg"], tuple(map(str, found["loc"]))) for found in error.errors())
        case HTTPException():
            status, faults = error.status_code, [Fault(error.detail)]
        case _:
            cause = "Fracas has failed, and the server's terminal says how. Whatever was saved is safe"
            status, faults = HTTPStatus.INTERNAL_SERVER_ERROR, [Fault(cause)]
    return status, Refusal(faults=problems(faults))


def refusing(error: Exception, headers: Mapping[str, str] | None = None) -> JSONResponse:
    status, body = refusal(error)
    return JSONResponse(body.model_dump(), status, {**(headers or {}), **(getattr(error, "headers", None) or {})})
