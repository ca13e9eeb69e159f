"""`fracas campaign`. Each module adds its commands to `app`."""

from fracas.cli.campaign import files, orders, reports, turns
from fracas.cli.campaign.common import app

__all__ = ["app", "files", "orders", "reports", "turns"]
