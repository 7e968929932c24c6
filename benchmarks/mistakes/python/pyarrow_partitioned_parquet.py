import tempfile
import pyarrow as pa
import pyarrow.dataset as ds
import pyarrow.parquet as pq

table = pa.table({"year": [2023, 2023, 2024], "sales": [5, 7, 11]})
with tempfile.TemporaryDirectory() as folder:
    ds.write_dataset(
        table, folder, format="parquet",
        partitioning=["year"], partitioning_flavor="hive",
        existing_data_behavior="overwrite_or_ignore",
        file_options=ds.ParquetFileFormat().make_write_options(compression="zstd"),
    )
    dataset = ds.dataset(folder, format="parquet", partitioning="hive")
    recent = dataset.to_table(columns=["sales"], filter=ds.field("year") == 2024)
    metadata = pq.ParquetFile(dataset.files[0]).metadata
    assert dataset.count_rows() == 3
    assert recent.to_pydict() == {"sales": [11]}
    assert metadata.row_group(0).column(0).compression == "ZSTD"
