"""Prints both parties' CPU time for each pair of values in OpenMined's intersection, as JSON."""

import json
import sys
import time

import private_set_intersection.python as psi

COUNT = 5000


def main() -> None:
    ours = [f"user{i}@example.com" for i in range(COUNT)]
    theirs = [f"user{2 * i}@example.com" for i in range(COUNT)]
    start = time.process_time_ns()
    client, server = psi.client.CreateWithNewKey(True), psi.server.CreateWithNewKey(True)
    setup = server.CreateSetupMessage(1e-9, COUNT, theirs, psi.DataStructure.RAW)
    common = client.GetIntersection(setup, server.ProcessRequest(client.CreateRequest(ours)))
    if len(common) != COUNT // 2:
        sys.exit(f"OpenMined found {len(common)} values")
    print(json.dumps({"openmined": (time.process_time_ns() - start) / COUNT}))


if __name__ == "__main__":
    main()
