"""GiNZA on the sentences that `parser.py` measures. Run it where `ginza` and `ja-ginza` are installed.

python training/parser_ginza.py ../shared/lexicon/knbc-dependencies.jsonl.xz
"""

import json
import lzma
import sys
import time
from bisect import bisect_right
from itertools import accumulate

import spacy


def main():
    parser = spacy.load("ja_ginza", exclude=["ner", "compound_splitter", "bunsetu_recognizer"])
    with lzma.open(sys.argv[1], "rt", encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    right = total = 0
    started = time.process_time()
    for row in rows:
        ends = list(accumulate(map(len, row["bunsetsu"])))
        # A bunsetsu's head is where the last of its words to point outside it points.
        heads = {}
        for token in parser("".join(row["bunsetsu"])):
            node, head = bisect_right(ends, token.idx), bisect_right(ends, token.head.idx)
            if head != node and (head > node or node not in heads):
                heads[node] = head
        right += sum(heads.get(node) == head for node, head in enumerate(row["heads"][:-1]))
        total += len(ends) - 1
    seconds = time.process_time() - started
    print(f"{total} heads: {right / total:.3f}, {seconds / len(rows) * 1000:.1f} ms a sentence")


if __name__ == "__main__":
    main()
