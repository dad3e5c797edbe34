"""The start of a sacreBLEU run with our flags, which gets the estimator going on another core."""

import argparse
import logging
import os

import colorama
from sacrebleu import utils

from difficulty_metric.atlas.atlas import load_atlas
from difficulty_metric.atlas.recognition import recognise
from difficulty_metric.calibration.loading import load_calibration
from difficulty_metric.evidence.prediction import start_predicting
from difficulty_metric.inputs.runs import TestSet

from .sacrebleu_inputs import parse_arguments, read_inputs


def start() -> None:
    """Run sacreBLEU on `sys.argv`."""
    args = parse_arguments()
    _set_up_terminal(args)
    inputs = read_inputs(args)
    reads_whole_testset = args.origlang is None and args.subset is None
    if args.adjust and reads_whole_testset and not args.scheduler:
        _start_estimating(args, inputs.testset)

    from .sacrebleu_run import run  # Importing takes a third of the estimator's time.

    run(args, inputs)


def _set_up_terminal(args: argparse.Namespace) -> None:
    if os.environ.get("NO_COLOR") or args.no_color:
        utils.Color.ENABLE_COLORS = False
    else:
        colorama.init()  # It takes colours out of output that does not go to a terminal.
    if not args.quiet:
        logging.basicConfig(level=logging.INFO, format="sacreBLEU: %(message)s")


def _start_estimating(args: argparse.Namespace, testset: TestSet) -> None:
    """A test set that the atlas knows needs no estimate, except for single segments.

    The calibration and the atlas take their names' place in `args`, so that each is read once.
    """
    args.estimator = load_calibration(args.estimator)
    args.atlas = load_atlas(args.atlas)
    match = recognise(testset, args.atlas) if args.atlas else None
    if args.sentence_level or not (match and match.is_whole):
        start_predicting(args.estimator, [testset])
