"""Pictures of clusterings. Each function draws on matplotlib axes, live or in a still figure."""
