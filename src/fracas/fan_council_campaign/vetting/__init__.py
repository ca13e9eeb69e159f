"""From an order sheet to legal orders (FC-R112). Only what the faction may know decides a refusal, or words it."""

from fracas.fan_council_campaign.vetting.review import Review, vet
from fracas.fan_council_campaign.vetting.sheets import Rows, read_sheet, rows_of

__all__ = ["Review", "Rows", "read_sheet", "rows_of", "vet"]
