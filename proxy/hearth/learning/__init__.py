"""From visits to a profile: intake, import, the background learner, forgetting."""
