"""A room as one guest sees it now. The API and the pages are both built from these, and from nothing else."""
