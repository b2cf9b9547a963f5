"""Usage: run_reladiff.py MYSQL_SOCKET POSTGRES_FOLDER ROWS. Prints the time of a diff, as JSON."""

import json
import sys
import time

from reladiff import connect_to_table, diff_tables

COLUMNS = ("customer", "name", "price", "paid", "day", "placed", "weight")


def main() -> None:
    start = time.perf_counter_ns()
    mysql = {"driver": "mysql", "user": "root", "database": "shop", "unix_socket": sys.argv[1]}
    postgres = {
        "driver": "postgresql",
        "user": "postgres",
        "dbname": "postgres",
        "host": sys.argv[2],
    }
    sides = [connect_to_table(side, "few", "id", thread_count=2) for side in (mysql, postgres)]
    rows = list(diff_tables(*sides, extra_columns=COLUMNS, max_threadpool_size=2))
    if len(rows) != int(sys.argv[3]):
        sys.exit(f"reladiff found {len(rows)} rows")
    print(json.dumps({"reladiff": time.perf_counter_ns() - start}))


if __name__ == "__main__":
    main()
