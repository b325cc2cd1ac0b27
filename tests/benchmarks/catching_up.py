"""What a newcomer costs at a table with thousands of authors, on the tests' network in CPython."""

import time

from benchmarks.phones import row
from support.live import lines_of_many_authors, table_of, wait_until_in_step

SIZES = (2500, 8300)  # authors
ROLLS_EACH = 4


def cost_of_a_newcomer(authors):
    """Gives the bytes that were missing, the bytes sent, and the seconds of work on both phones."""
    master, ann = table_of("Ann")
    ann.close()
    missing = 0
    for line in lines_of_many_authors(ann, authors, ROLLS_EACH):
        master.hear(message=line)
        missing += len(line)
    master.network.wait(30)
    master.network.traffic.clear()
    start = time.process_time()
    newcomer = master.network.phone().join_table(master.invite, "Bob")
    wait_until_in_step(master, newcomer)
    seconds = time.process_time() - start
    assert len(newcomer.storage.log) == authors * ROLLS_EACH
    return missing, sum(map(len, master.network.traffic)), seconds


def main():
    print("\n| Catching up | Figure |\n|---|--:|")
    each_author = []
    for authors in SIZES:
        missing, sent, seconds = cost_of_a_newcomer(authors)
        each_author.append(seconds / authors)
        row(f"{authors:,} authors", f"{sent / 1e6:.1f} MB, {sent / missing:.2f} of what was missing; {seconds:.0f} s")
    row(f"Time for each author, {SIZES[1]:,} against {SIZES[0]:,}", f"{each_author[1] / each_author[0]:.2f}")
