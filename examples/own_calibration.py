"""Fit on your own history, see whether that beats not adjusting, and use the result.

The sample is far too small to learn from, and the report says so. Five or more test sets, linked by
systems that ran on several, can be enough.
"""

from difficulty_metric import fit, leaderboard, read_runs, render

runs = read_runs("demo/runs.csv", "en-de")
result = fit(runs, "en-de", "chrf")
print(render(result))
result.calibration.save("demo/ours.json")
print(render(leaderboard(runs, "en-de", "chrf", estimator="demo/ours.json")))
