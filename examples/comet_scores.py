"""Rank systems by segment scores that comet-score printed. This needs no torch."""

from difficulty_metric import leaderboard, read_runs

board = leaderboard(read_runs("demo/scores.csv", "en-de"), "en-de")
print(board.to_frame()[["system", "testset", "raw", "adjusted", "low", "high", "evidence"]])
print(*board.notes, sep="\n")
