"""A database with each kind of key, and an application that keeps writing to it."""

import itertools
import random

from tests.live.harness import insert, numbered

RATE = 50  # Transactions a second.
HOT = {1, 2, 3}
TOGGLING = 4
TABLES = ("accounts", "events", "items")

# The application leaves alone the accounts from 5 to 99, and whatever has a negative number.
SCRIPT = f"""{numbered("accounts", 3000)}
    CREATE TABLE items (basket int, code varchar(9), v int, PRIMARY KEY (code, basket));
    {insert("items", (f"{-i}, '{code}', 0" for i in range(1, 100) for code in "ab"))}
    CREATE TABLE events (n int, note varchar(9));
    {insert("events", (f"{-i}, {note}" for i in range(1, 100) for note in ("'a'", "'a'", "NULL")))}
"""


def transactions(first=1):
    """Some items are deleted sooner than a lagging copy gets them."""
    pick = random.Random(1)
    for n in itertools.count(first):
        yield f"""BEGIN;
            UPDATE accounts SET v = v + 1 WHERE id = {pick.choice(sorted(HOT))};
            UPDATE accounts SET v = {pick.randrange(2)} WHERE id = {TOGGLING};
            UPDATE accounts SET v = {n} WHERE id = {100 + n % 2900};
            INSERT INTO items VALUES ({n}, 'a', {n}), ({n}, 'b', {n});
            DELETE FROM items WHERE basket = {max(n - 10, 0)} AND code = 'a';
            INSERT INTO events VALUES ({n}, 'a'), ({n}, 'a'), ({n}, NULL);
            DELETE FROM events WHERE n = {max(n - 10, 0)} AND note IS NULL;
            COMMIT"""
