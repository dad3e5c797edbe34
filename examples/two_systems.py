"""Compare your output on one test set with a number published for another."""

from difficulty_metric import Run, TestSet, leaderboard, read_lines

manual, posts = (
    TestSet(name, read_lines(f"demo/{name}.en.txt"), [read_lines(f"demo/{name}.de.txt")])
    for name in ("manual", "posts")
)
runs = [
    Run("ours", posts, read_lines("demo/posts.fluent.txt")),
    Run("theirs", manual, metric="chrf", score=60.4),
]
(gap,) = leaderboard(runs, "en-de", "chrf").comparisons
print(f"{gap.a} - {gap.b} = {gap.difference:.1f} ({gap.low:.1f} to {gap.high:.1f})")
if gap.tie:
    print(f"A tie. To narrow it, run {gap.next_system} on {gap.next_testset}.")
