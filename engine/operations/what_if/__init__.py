"""Simulations of a site’s designs, and plans for them."""
