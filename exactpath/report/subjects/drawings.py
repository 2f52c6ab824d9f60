def add(out, result, caption):
    pass
