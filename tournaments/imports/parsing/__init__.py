"""From cells to headings, dates, places and money."""
