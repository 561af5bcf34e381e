"""What the user has decided: site rules, lists of rules, ratings and bangs."""
