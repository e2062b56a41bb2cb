"""The processes behind `memoryportal serve`."""
