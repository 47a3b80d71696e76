"""The rules editor. Each section form makes a changed document, which is previewed and then applied."""
