"""The traced documents as one HTML page."""
