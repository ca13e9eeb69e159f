"""The browser table: pages, and the JSON API that they act through."""
