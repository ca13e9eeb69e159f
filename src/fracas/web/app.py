"""Puts the routes together."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from http import HTTPStatus
from importlib.metadata import version

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from fracas.errors import BadInput
from fracas.web import api, pages
from fracas.web.guard import SAFETY_HEADERS, Guard
from fracas.web.pages.rendering import page
from fracas.web.refusals import Refusal, refusal, refusing
from fracas.web.site import Site


def create_app(site: Site) -> FastAPI:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        watching = asyncio.create_task(site.watcher.run())
        yield
        watching.cancel()
        await asyncio.wait([watching])
        await site.close()

    # FastAPI's own documentation pages load scripts from other hosts, so /api is a page of ours.
    app = FastAPI(
        title="Fracas",
        summary="A referee for tabletop science-fiction combat.",
        version=version("fracas"),
        openapi_url="/api/openapi.json",
        docs_url=None,
        redoc_url=None,
        lifespan=lifespan,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.site = site
    app.include_router(api.router, prefix="/api", responses={"4XX": {"model": Refusal, "description": "Refused"}})
    app.include_router(pages.router, include_in_schema=False)
    app.mount("/static", StaticFiles(packages=[("fracas.web", "static")]))
    for kind in BadInput, RequestValidationError, HTTPException, Exception:
        app.add_exception_handler(kind, _refuse)
    app.add_middleware(Guard, limits=site.limits, address=site.address, loopback_only=site.key is None)
    return app


async def _refuse(request: Request, error: Exception) -> Response:
    if "text/html" not in request.headers.get("accept", ""):
        return refusing(error, SAFETY_HEADERS)
    status, body = refusal(error)
    response = page(request, "refused", heading=HTTPStatus(status).phrase, faults=body.faults)
    response.status_code = status
    response.headers.update(SAFETY_HEADERS)
    return response
