"""Pages, and the fragments that their scripts fetch. Only the pages' addresses are public."""

from fastapi import APIRouter

from fracas.web.pages import calculator, campaign, corrections, front, game, links, searching, studies

router = APIRouter()
for module in front, searching, calculator, studies, game, campaign, corrections:
    router.include_router(module.router)
router.include_router(links.router_for("games"))
router.include_router(links.router_for("campaigns"))
