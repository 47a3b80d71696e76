"""The admin's home page. It lives here because it reads all three apps."""
