"""REST. Views parse, call one function of the layers below, and serialize."""
