"""The calls that users of other tools know, on the engine's selectors and text."""
