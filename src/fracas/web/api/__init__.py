"""The JSON API. Its routes are public, and stay as they are."""

from fastapi import APIRouter

from fracas.web.api import campaigns, game_master, games, health, news, rooms, rules, scenarios

router = APIRouter()
router.include_router(rules.router, tags=["Rules"])
router.include_router(scenarios.router, tags=["Scenarios"])
router.include_router(games.router, prefix="/games", tags=["Games"])
router.include_router(news.router_for("games"), prefix="/games/{id}", tags=["Games"])
router.include_router(game_master.router, prefix="/games/{id}", tags=["The game master"])
router.include_router(rooms.router_for("games"), prefix="/games/{id}", tags=["The game master"])
router.include_router(campaigns.router, prefix="/campaigns", tags=["Campaigns"])
router.include_router(news.router_for("campaigns"), prefix="/campaigns/{id}", tags=["Campaigns"])
router.include_router(rooms.router_for("campaigns"), prefix="/campaigns/{id}", tags=["Campaigns"])
router.include_router(health.router, tags=["The server"])
