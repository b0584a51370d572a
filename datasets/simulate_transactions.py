"""Print transactions_simulated.csv: invented card payments, about 2 in 100 of them fraud."""

import csv
import math
import random
import sys
from collections.abc import Iterator

COLUMNS = ["amount", "hour", "channel", "abroad", "new_shop", "payments_last_hour", "status"]


def payments(n: int = 6000) -> Iterator[list[object]]:
    draw = random.Random(2027).random  # the one method whose sequence Python keeps the same
    for _ in range(n):
        fraud = draw() < 0.02
        bell = sum(draw() for _ in range(12)) - 6  # close to a standard normal
        amount = math.exp((4.5 if fraud else 3.3) + bell)
        at_night = draw() < (0.4 if fraud else 0.06)
        hour = int(draw() * 6) if at_night else 6 + int(draw() * 18)
        online = draw() < (0.85 if fraud else 0.3)
        channel = "online" if online else "shop" if draw() < 0.85 else "cash machine"
        abroad, new_shop = draw() < (0.55 if fraud else 0.05), draw() < (0.9 if fraud else 0.25)
        recent = sum(draw() < (0.35 if fraud else 0.05) for _ in range(5))
        flags = ["yes" if flag else "no" for flag in (abroad, new_shop)]
        yield [f"{amount:.2f}", hour, channel, *flags, recent, "fraud" if fraud else "genuine"]


if __name__ == "__main__":
    csv.writer(sys.stdout, lineterminator="\n").writerows([COLUMNS, *payments()])
