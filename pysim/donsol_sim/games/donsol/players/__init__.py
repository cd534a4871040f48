"""Players that do not know the order of the deck. Each turns a `Sight` into its next moves."""
