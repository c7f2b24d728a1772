import math
from itertools import count, islice

import pytest

from hoptrail.core.tasks import ProcessMap


def test_processes_give_results_in_order_without_reading_every_task_first():
    assert list(islice(ProcessMap(2)(abs, count(0, -1)), 30)) == list(range(30))


def test_a_failure_in_a_worker_reaches_the_caller():
    with pytest.raises(ValueError):
        list(ProcessMap(2)(math.sqrt, [4, -1]))
