from memoryportal import moved

moved.install()
