"""Benchmark sections, one module to a subject."""
