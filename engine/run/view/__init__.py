"""A request as one reader may see it. Pages, the API, exports and mail get nothing else."""
