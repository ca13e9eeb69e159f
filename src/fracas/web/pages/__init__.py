"""Pages, and the fragments that their scripts fetch. Only the pages' addresses are public."""

from fastapi import APIRouter

from fracas.web.pages import calculator, campaign, front, table

router = APIRouter()
for module in front, calculator, table, campaign:
    router.include_router(module.router)
