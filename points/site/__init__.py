"""The public pages: a module for each view. `page.public` finds the league, lets people in and caches."""
