"""The user interest hierarchy, a tree of terms built by divisive clustering (DHC)."""
