return size()
