collect_ignore_glob = ["*"]  # the proofs are not tests of apiproof
