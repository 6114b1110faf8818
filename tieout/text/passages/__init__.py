"""A source split into passages, each with the headings and headers above it."""
