"""What an operation gives out: the board, the after-action report, facts and survivors."""
