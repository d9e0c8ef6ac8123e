"""The courses that come with pacsym. The engine reaches them only through their entry points."""
