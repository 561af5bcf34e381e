"""Sample readers, a sample web and the embedded engine that searches it."""
