class Hint:
    pass


def helper(size=1):
    return size
