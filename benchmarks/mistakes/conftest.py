collect_ignore_glob = ["*"]  # the programs are not tests
