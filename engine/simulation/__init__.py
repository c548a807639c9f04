"""What if: requests arrive, queue for people, and are moved by the step."""
