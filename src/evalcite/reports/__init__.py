"""Citations, audits and replays."""
