"""Facts, and the fold that turns an entity's facts into its fields."""
