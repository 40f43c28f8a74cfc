import re

import mwuflow


def test_every_listed_name_loads():
    assert all(getattr(mwuflow, name) is not None for name in dir(mwuflow))
    assert re.match(r"\d+\.\d+", mwuflow.__version__)
