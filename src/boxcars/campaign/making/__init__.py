"""Making a character, a level or a move from pickers, for any front end that has them."""
