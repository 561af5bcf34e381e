"""The demo: three sample people, a sample web, and the embedded engine that searches it."""
