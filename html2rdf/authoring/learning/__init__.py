"""The one learner behind `suggest`, `repair` and the studio's clicks."""
