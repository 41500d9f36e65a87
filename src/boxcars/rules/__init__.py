"""The rules that ship with boxcars. None of them imports another."""
