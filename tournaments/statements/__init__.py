"""What venues owe and hosts are owed, worked out from the nights that were played. It takes no payments."""
