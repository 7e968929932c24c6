"""Runs a Python proof under pytest, on Python 3.8 or later, and reports what each test did."""
