"""Rules files, their storage as dated versions, and changing them."""
