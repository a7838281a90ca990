from tests.ui.monkey import Monkey


def test_a_monkey_finds_no_fault(qapp, tmp_path):
    monkey = Monkey(tmp_path, seed=1)
    assert monkey.run(300) == [] and monkey.checks == 6
