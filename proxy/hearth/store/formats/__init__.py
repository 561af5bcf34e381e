"""The scripts and Python steps that make each database format; see migrations.py."""
