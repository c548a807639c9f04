"""The step: one pure function that moves a request, for dry runs, checks and live requests alike."""
