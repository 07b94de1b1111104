def pay():
    pass
