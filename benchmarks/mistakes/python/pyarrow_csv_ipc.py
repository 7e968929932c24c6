import io
import pyarrow as pa
from pyarrow import csv

table = csv.read_csv(
    io.BytesIO(b"id;city\n1;Oslo\n2;NA\n3;Oslo\n"),
    parse_options=csv.ParseOptions(delimiter=";"),
    convert_options=csv.ConvertOptions(column_types={"id": pa.int32()}, strings_can_be_null=True),
)
sink = pa.BufferOutputStream()
with pa.ipc.new_stream(sink, table.schema, options=pa.ipc.IpcWriteOptions(compression="lz4")) as writer:
    for batch in table.to_batches(max_chunksize=2):
        writer.write_batch(batch)
restored = pa.ipc.open_stream(sink.getvalue()).read_all()

assert restored.equals(table)
assert restored.column("city").null_count == 1
assert restored.schema.field("id").type == pa.int32()
