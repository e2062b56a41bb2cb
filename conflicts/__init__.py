import memoryportal  # noqa: F401  (lets moved modules be imported)
