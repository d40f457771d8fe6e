"""The report on a comparison: a page, and the figures and tables for a paper."""
