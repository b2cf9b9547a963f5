"""Replaces a Parquet column of text or bytes by pseudonyms, under a key that only a server has.

    python pseudonymise.py 127.0.0.1:50051 2026 "$(cat 2026.pub)" users.parquet email out.parquet

The server never sees a value, and each of its answers comes with a proof that it used this key.
It needs `pip install 'curvesum[oprf]' pyarrow`.
"""

import argparse
import sys

import grpc
import pyarrow as pa
import pyarrow.parquet as pq

from curvesum import oprf


def pseudonyms(client: oprf.ServiceClient, column: pa.ChunkedArray) -> pa.Array:
    # Each distinct value is evaluated once, and a null stays a null.
    coded = column.dictionary_encode().combine_chunks()
    outputs = pa.array(client.evaluate(coded.dictionary), pa.binary())
    return outputs.take(coded.indices)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in "server", "key_id", "public_key", "source", "column", "output":
        parser.add_argument(name)
    parser.add_argument("--suite", default="gls254-blake3", help="that of the key")
    options = parser.parse_args()
    # What pandas may have noted about the column's type is about to be wrong.
    table = pq.read_table(options.source).replace_schema_metadata()
    # Beyond loopback, use grpc.secure_channel with your certificate.
    with grpc.insecure_channel(options.server) as channel:
        try:
            client = oprf.ServiceClient(
                channel,
                options.key_id,
                suite=options.suite,
                public_key=bytes.fromhex(options.public_key),
            )
            replaced = pseudonyms(client, table[options.column])
        except (KeyError, TypeError, ValueError, pa.ArrowException, grpc.RpcError) as error:
            sys.exit(f"pseudonymise: {error}")
    position = table.schema.get_field_index(options.column)
    pq.write_table(table.set_column(position, options.column, replaced), options.output)


if __name__ == "__main__":
    main()
