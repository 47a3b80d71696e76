"""What it is worth: rules, scores, boards, finals and the public pages."""
