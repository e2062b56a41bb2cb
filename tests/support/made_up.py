"""Values shaped like secrets, built at run time so that none is committed."""

import random
import string


def made_up(length, alphabet=string.ascii_letters + string.digits):
    return "".join(random.Random(length).choices(alphabet, k=length))


def password():
    return f"Q{made_up(6, string.ascii_lowercase)}7{made_up(3, string.digits)}!z"
