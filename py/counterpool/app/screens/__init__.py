"""The screens, a folder for each area. Each has views of the current state, and actions for the user's taps."""
