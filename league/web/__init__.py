"""What every request passes through: middleware, the login pages and the admin site."""
