"""Which releases are tried."""
