"""Site rules, uBlacklist lists, front ends and bangs."""
