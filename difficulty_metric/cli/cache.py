"""Show what the cache holds, or clear it."""

from difficulty_metric.cli.common import add_options, new_parser, print_result


def main(argv: list[str]) -> None:
    parser = new_parser("cache", __doc__)
    parser.add_argument("--clear", action="store_true", help="delete all that was computed")
    parser.add_argument(
        "--models", action="store_true", help="with --clear, delete downloaded models too"
    )
    add_options(parser, "format")
    args = parser.parse_args(argv)
    if args.models and not args.clear:
        parser.error("--models goes with --clear")

    from difficulty_metric.cache_space import (
        MEGABYTE,
        computed_entries,
        downloads,
        remove,
        size_limit,
    )
    from difficulty_metric.report.cache import CacheContents
    from difficulty_metric.storage import cache_folder

    folder = cache_folder()
    limit = size_limit()
    notes = []
    if args.clear:
        cleared = computed_entries(folder) + (downloads(folder) if args.models else [])
        remove(cleared)
        notes.append(f"Deleted {sum(item.size for item in cleared) / MEGABYTE:,.1f} MB.")
    contents = CacheContents(folder, limit, computed_entries(folder), downloads(folder), notes)
    print_result(contents, args.format)
