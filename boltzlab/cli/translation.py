"""`boltzlab mt train` and `boltzlab mt translate`."""

import argparse
import sys
from io import BufferedIOBase
from typing import cast

from boltzlab.cli.files import arriving_lines, output, parallel_lines
from boltzlab.mt.shards import MAX_TOKENS
from boltzlab.mt.tokens import splitter
from boltzlab.mt.translator import Translator
from boltzlab.saving.files import load, write


def train(args: argparse.Namespace) -> None:
    with output(args.out, [*args.train, *args.dev], args.force) as file:
        (source, target), dev = parallel_lines(args.train), parallel_lines(args.dev)
        model = Translator(
            args.deep_features or None, tokenised=args.tokenised, random_state=args.seed
        )
        bleu = model.fit(source, target, dev=dev).score(*dev)
        write(model, file)

    skipped = model.skipped_
    print(f"Learned {len(model.table_):,} rules from {len(source) - len(skipped):,} pairs.")
    print(f"Pairs left out, with a side blank or over {MAX_TOKENS} tokens: {_tally(skipped)}.")
    print(f"Dev BLEU is {bleu:.1f}. Tuning saw that text, so new text will tend to score less.")
    print(f"Wrote {args.out}.")


def translate(args: argparse.Namespace) -> None:
    model = load(args.model)
    if not isinstance(model, Translator) or not hasattr(model, "weights_"):
        raise ValueError(f"{args.model} holds no trained Translator. Run boltzlab mt train.")
    split = splitter(model.tokenised)
    n_read, too_long = 0, []
    # Bytes in and bytes out, so that the locale has no say.
    for lines in arriving_lines(cast(BufferedIOBase, sys.stdin.buffer), "standard input"):
        for i, line in enumerate(lines):
            if len(line) > MAX_TOKENS and len(split(line)) > MAX_TOKENS:
                lines[i] = ""  # one such line need not cost the rest of a long file
                too_long.append(n_read + i + 1)
        sys.stdout.buffer.write("".join(f"{line}\n" for line in model.translate(lines)).encode())
        sys.stdout.buffer.flush()
        n_read += len(lines)
    if too_long:
        raise ValueError(
            f"Lines left blank, because they are over the limit of {MAX_TOKENS} tokens: "
            f"{_tally(too_long)}. Put each sentence on a line of its own."
        )


def _tally(numbers: list[int]) -> str:
    """How many lines there are, and the first few.

    >>> _tally([]), _tally([7]), _tally([1, 2, 3, 4, 5, 6])
    ('none', '1 (line 7)', '6 (lines 1, 2, 3, 4, 5, ...)')
    """
    if not numbers:
        return "none"
    listed = ", ".join(map(str, numbers[:5])) + ", ..." * (len(numbers) > 5)
    return f"{len(numbers):,} (line{'s' * (len(numbers) > 1)} {listed})"
