"""A table companion and exact-odds engine for tabletop role-playing games."""
