"""What a request asks for: its league, board, period and venues."""
