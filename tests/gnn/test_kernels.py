import os
import subprocess
import sys

from tests.servers import ROOT

CALLER = """
from pathlib import Path
import rule
from gnn.kernels import compiler

compiled = compiler([Path(rule.__file__)])
allows = compiled(rule.allows)

@compiled
def ask():
    return allows()

print(ask(), len(ask.stats.cache_hits))
"""


def test_compiled_code_is_kept_until_something_that_it_calls_changes(tmp_path):
    (tmp_path / "caller.py").write_text(CALLER)
    env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path), "PYTHONPATH": str(ROOT)}

    def ask(answer):
        (tmp_path / "rule.py").write_text(f"def allows():\n    return {answer}\n")
        return subprocess.check_output([sys.executable, "-B", tmp_path / "caller.py"], env=env, text=True)

    assert [ask(True), ask(True), ask(False)] == ["True 0\n", "True 1\n", "False 0\n"]
