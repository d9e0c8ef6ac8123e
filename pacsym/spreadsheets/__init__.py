"""CSV files, as spreadsheets and course platforms save them."""
