"""What every part needs: files, the cache, processes and apiproof's own libraries."""
