globals().update({"made" + "_up": 1})
