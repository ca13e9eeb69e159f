"""Whether the server can do its work, for a monitor to ask."""

import os
import shutil
from http import HTTPStatus

from fastapi import APIRouter
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException

from fracas.errors import BadInput
from fracas.web.access import TheSite
from fracas.web.links import Room
from fracas.web.refusals import problems

_LEAST_FREE_BYTES = 20_000_000

router = APIRouter()


@router.get("/health")
async def health(site: TheSite) -> dict[str, str]:
    """200 while moves can be made and saved. Otherwise 503, with the cause."""
    if not all(os.access(site.folder / place, os.W_OK) for place in (".", "games", "campaigns")):
        raise HTTPException(HTTPStatus.SERVICE_UNAVAILABLE, "the data folder is missing, or cannot be written")
    if shutil.disk_usage(site.folder).free < _LEAST_FREE_BYTES:
        raise HTTPException(HTTPStatus.SERVICE_UNAVAILABLE, "the disk is nearly full")
    try:
        await run_in_threadpool(site.links.chairs, Room("games", ""))
        await site.room_workers.run(os.getpid)
    except BadInput as error:
        raise HTTPException(HTTPStatus.SERVICE_UNAVAILABLE, problems(error.faults)[0].message) from None
    return {"status": "ok"}
