"""The league outside its own pages: on a TV, in another site, in a calendar and in a chat app."""
