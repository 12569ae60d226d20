# Appended to guest.py in the sandbox. The build runs both once, and ships a snapshot of the memory.
import ast
import contextlib
import gc
import importlib
import time
from array import array
from typing import Iterator

# As in pyodide-imports.ts: writing sets the core's list of numbers, and reading calls its oracle.
LIST_DESCRIPTOR = 3
# Python would otherwise compile these from source for each policy that imports them.
PRELOADED_MODULES = """__future__ abc bisect collections.abc copy dataclasses decimal enum fractions
    functools heapq itertools numbers operator statistics warnings"""
shared_buffer = array("d")


def get_entropy() -> random.Random:
    return run_entropy


def reserve_numbers(count: int) -> int:
    """Returns the address at which the host writes the numbers of its next call."""
    global shared_buffer
    if len(shared_buffer) < count:
        shared_buffer = array("d", bytes(8 * count))
    return shared_buffer.buffer_info()[0]


def read_numbers(count: int) -> List[float]:
    return shared_buffer[:count].tolist()


def write_numbers(values: List[float]) -> None:
    os.write(LIST_DESCRIPTOR, array("d", values))


def solve_oracle(costs: List[float]) -> Optional[List[int]]:
    write_numbers(costs)
    return [int(index) for index in array("d", os.read(LIST_DESCRIPTOR, 8 * len(costs)))] or None


def prepare(source: str) -> None:
    compile_policy(source, "policy.py")


def list_imports(source: str) -> Iterator[str]:
    """Also those in strings, since `mark` bundles a student's helper modules as strings."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str) and "import " in node.value:
            with contextlib.suppress(SyntaxError, ValueError):
                yield from list_imports(node.value)


def preload_imports() -> None:
    """Imports the modules that the source names, once for all of its runs. It runs none of the source."""
    for name in list_imports(policy_source):
        # An import that fails will fail again in the run, which reports it.
        with contextlib.suppress(BaseException):
            importlib.import_module(name)
    # The garbage collector skips frozen objects, so a run modifies few memory pages.
    gc.freeze()


def start_run(setup: str, count: int, seed: float) -> None:
    seed_run(int(seed))
    create_policy(setup, count)


def encode_shapes() -> bytes:
    return inspect_policy().encode()


def encode_error(error: BaseException) -> bytes:
    message, line = describe_error(error)
    message = message[:200]
    if isinstance(error, ModuleNotFoundError):
        message += (
            "; the sandbox has only Python's standard library, such as math, random and statistics."
            " Other packages need --python, an option of the commands run and mark"
        )
    elif isinstance(error, (OSError, EOFError)):
        message += "; the sandbox has no files, network or keyboard"
    return json.dumps([message, line]).encode()


def find_current_line() -> int:
    """After a trap, the frames of the aborted call are still on Python's stack, below this one."""
    frame = sys._getframe()
    while frame and frame.f_code.co_filename != policy_path:
        frame = frame.f_back
    return frame and frame.f_lineno or 0


# The clock is constant, so a real sleep would never end.
time.sleep = lambda seconds: None
for module_name in PRELOADED_MODULES.split():
    importlib.import_module(module_name)
gc.collect()
gc.freeze()
