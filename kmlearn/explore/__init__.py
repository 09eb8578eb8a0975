"""Pictures with controls. `explorer` and `controls` are the wiring; other files are explorers."""
