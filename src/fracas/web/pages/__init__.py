"""Pages, and the fragments that their scripts fetch. Only the pages' addresses are public."""

from fastapi import APIRouter

from fracas.web.pages import calculator, campaign, front, game, links

router = APIRouter()
for module in front, calculator, game, campaign:
    router.include_router(module.router)
router.include_router(links.router_for("games"))
router.include_router(links.router_for("campaigns"))
