"""From a file's bytes to sheets of cells."""
