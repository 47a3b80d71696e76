"""Who is who: merges, likely duplicates and anonymising."""
