here = globals()


def add(name):
    here[name] = 1


add("late")
