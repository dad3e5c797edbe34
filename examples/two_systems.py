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
(found,) = leaderboard(runs, "en-de", "chrf").comparisons
print(f"{found.a} - {found.b} = {found.difference:.1f} ({found.low:.1f} to {found.high:.1f})")
if found.tie:
    print(f"A tie. To narrow it, run {found.next_system} on {found.next_testset}.")
