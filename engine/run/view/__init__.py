"""A request as one reader may see it. Pages, the API and exports get nothing else."""
