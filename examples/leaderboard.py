"""A leaderboard from a runs table, as Markdown and as a page."""

from difficulty_metric import leaderboard, read_runs, render, save

board = leaderboard(read_runs("demo/runs.csv", "en-de"), "en-de", ["bleu", "chrf"])
print(render(board, "markdown"), *board.notes, sep="\n")
save(board, html="demo/leaderboard.html")
