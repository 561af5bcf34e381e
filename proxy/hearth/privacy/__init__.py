"""What an engine may be told: generalisation, risk and the budget."""
