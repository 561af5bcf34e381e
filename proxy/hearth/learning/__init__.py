"""From visits to a profile: intake, the learner and forgetting."""
