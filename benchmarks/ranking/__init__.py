"""The searches that the ranking model is fitted on, the fit, and its cross-validation."""
