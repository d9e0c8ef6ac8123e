"""Every file that pacsym writes goes through here: whole or not at all, and never over a user's own."""
