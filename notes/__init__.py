import memoryportal.moved  # noqa: F401  (lets moved modules be imported)
