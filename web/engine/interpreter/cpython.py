# Appended to guest.py in the user's local Python, which executes one run at a time for cpython-worker.ts.
# A message, in either direction, is its kind and its length in bytes, as two 32-bit integers, then its body:
# text for START, PRINT and ERROR, and otherwise doubles.
import faulthandler
import importlib.machinery
import io
import resource
import select
import signal
import struct
import time
from array import array

START, CHOOSE, LEARN, SYNC, ANSWER, SOLVE, PRINT, ERROR = range(8)
MESSAGE_HEADER = struct.Struct("ii")
SCALAR_MESSAGE = struct.Struct("iid")
INPUT_DESCRIPTOR, OUTPUT_DESCRIPTOR, TRACEBACK_DESCRIPTOR = 3, 4, 5
for descriptor in (INPUT_DESCRIPTOR, OUTPUT_DESCRIPTOR, TRACEBACK_DESCRIPTOR):
    os.set_inheritable(descriptor, False)
input_buffer, blocking_read_count = b"", 0
timeout_seconds, memory_limit_megabytes = float(sys.argv.pop(1)), int(sys.argv.pop(1))
if memory_limit_megabytes and resource.getrlimit(resource.RLIMIT_DATA)[0] == resource.RLIM_INFINITY:
    resource.setrlimit(resource.RLIMIT_DATA, (memory_limit_megabytes << 20, memory_limit_megabytes << 20))
message_body, result_values, current_round, print_count, seed = (), [], 0, 0, 0


def send_message(kind: int, data: bytes) -> None:
    data = MESSAGE_HEADER.pack(kind, len(data)) + data
    while data:
        data = data[os.write(OUTPUT_DESCRIPTOR, data) :]


def spin_until_readable() -> None:
    """Busy-waits up to 0.1 ms for input, since waking from a blocking read takes longer than a round.
    After a timeout, the next 100 reads block at once."""
    global blocking_read_count
    if blocking_read_count > 0:
        blocking_read_count -= 1
        return
    deadline = time.perf_counter() + 1e-4
    while not select.select([INPUT_DESCRIPTOR], [], [], 0)[0]:
        if time.perf_counter() > deadline:
            blocking_read_count = 100
            return


def read_bytes(size: int) -> bytes:
    global input_buffer
    while len(input_buffer) < size:
        spin_until_readable()
        input_buffer += os.read(INPUT_DESCRIPTOR, 1 << 16) or os._exit(0)
    data, input_buffer = input_buffer[:size], input_buffer[size:]
    return data


def read_message() -> Tuple[int, bytes]:
    kind, size = MESSAGE_HEADER.unpack(read_bytes(8))
    return kind, read_bytes(size)


def read_numbers(count: int) -> List[float]:
    return message_body[-count:].tolist()


def write_numbers(values: List[float]) -> None:
    global result_values
    result_values = values


def solve_oracle(costs: List[float]) -> Optional[List[int]]:
    send_message(SOLVE, array("d", costs).tobytes())
    return [int(index) for index in array("d", read_message()[1])] or None


class OutputStream(io.TextIOBase):
    def write(self, text):
        global print_count
        # Both limits are far above what the host's log retains.
        if print_count < 10_000:
            print_count += 1
            send_message(PRINT, text[:30_000].encode(errors="replace"))
        return len(text)


def is_in_policy_directory(path: Optional[str]) -> bool:
    return bool(path) and os.path.dirname(path) == os.path.dirname(policy_path)


def get_entropy() -> random.Random:
    """A library is imported only in a process's first run, so its import must not advance run_entropy."""
    frame = sys._getframe()
    while frame and not is_in_policy_directory(frame.f_code.co_filename):
        if frame.f_code.co_name == "<module>" and frame.f_globals is not globals():
            return library_entropy
        frame = frame.f_back
    return run_entropy


def draw_numpy_seed() -> List[int]:
    return [get_entropy().getrandbits(32) for _ in range(4)]


class SeededType(type):
    """Metaclass of a subclass that replaces a NumPy class. Instances of the base still pass isinstance()."""

    def __instancecheck__(cls, instance: object) -> bool:
        base = cls.__base__
        return type.__instancecheck__(cls if isinstance(base, SeededType) else base, instance)


def patch_numpy(module: Any) -> None:
    """Makes each generator of numpy.random ignore the seed that it is given, as guest.py does for random."""
    default_rng, random_state = module.default_rng, module.RandomState

    def replace_seed(seed: object) -> object:
        return seed if isinstance(seed, (module.BitGenerator, module.Generator)) else draw_numpy_seed()

    def replace_class(base: type, **methods: object) -> None:
        def initialise(self: object, seed: object = None, *args: object, **kwargs: object) -> None:
            base.__init__(self, replace_seed(seed))

        setattr(module, base.__name__, SeededType(base.__name__, (base,), {"__init__": initialise, **methods}))

    for name in ("MT19937", "PCG64", "PCG64DXSM", "Philox", "SFC64"):
        if hasattr(module, name):
            replace_class(getattr(module, name))
    replace_class(random_state, seed=lambda self, seed=None: random_state.seed(self, draw_numpy_seed()))
    module.default_rng = lambda seed=None: default_rng(replace_seed(seed))
    module.seed = lambda seed=None: None
    seed_numpy(module)


def seed_numpy(module: Any) -> None:
    module.mtrand.seed([seed >> 32, seed & 0xFFFFFFFF])


class NumpyFinder:
    """Patches numpy.random as it is imported, so that code that does not use it never loads NumPy."""

    def find_spec(self, name: str, directories: Any, target: object = None) -> Any:
        if name != "numpy.random":
            return None
        spec = importlib.machinery.PathFinder.find_spec(name, directories)
        execute_module = spec.loader.exec_module
        spec.loader.exec_module = lambda module: (execute_module(module), patch_numpy(module))
        return spec


def start_run(request: Dict[str, Any]) -> None:
    global print_count, seed, message_body
    print_count, seed, message_body = 0, request["seed"], array("d", request["offer"])
    if policy_code is None:
        # Last on sys.path, so that a sibling file such as random.py cannot shadow a standard module.
        sys.path.append(os.path.dirname(request["path"]))
        compile_policy(request["code"], request["path"])
    # The user's modules are imported again in each run, which resets any generators that they hold.
    for name, module in list(sys.modules.items()):
        if type(module) is types.ModuleType and is_in_policy_directory(vars(module).get("__file__")):
            del sys.modules[name]
    seed_run(seed)
    if "numpy.random" in sys.modules:
        seed_numpy(sys.modules["numpy.random"])
    create_policy(request["setup"], len(message_body))


def report_error_and_exit(error: BaseException) -> None:
    send_message(ERROR, json.dumps([*describe_error(error), policy_code is not None, current_round]).encode())
    os._exit(0)


def main():
    global message_body, current_round
    set_timer, timer_kind = signal.setitimer, signal.ITIMER_REAL
    is_timer_running = False
    while True:
        kind, data = read_message()
        if not is_timer_running:
            set_timer(timer_kind, timeout_seconds)
            is_timer_running = True
        if kind == START:
            current_round, start_time = 1, time.process_time()
            start_run(json.loads(data))
            continue
        message_body = array("d", data)
        if kind == LEARN:
            learn(int(message_body[0]), message_body[1], len(message_body) - 2)
            continue
        if kind == CHOOSE:
            current_round = int(message_body[0])
            result = choose(current_round, len(message_body) - 1)
        else:
            # SYNC returns the run's processor time in milliseconds.
            result = 1000 * (time.process_time() - start_time)
        set_timer(timer_kind, 0)
        is_timer_running = False
        if has_oracle:
            send_message(ANSWER, array("d", [result] + result_values).tobytes())
        else:
            os.write(OUTPUT_DESCRIPTOR, SCALAR_MESSAGE.pack(ANSWER, 8, result))


# On a crash or a timeout (SIGALRM), faulthandler writes the traceback and the process exits, even in native code.
faulthandler.enable(TRACEBACK_DESCRIPTOR, all_threads=False)
faulthandler.register(signal.SIGALRM, TRACEBACK_DESCRIPTOR, all_threads=False, chain=True)
sys.meta_path.insert(0, NumpyFinder())
sys.stdout = sys.stderr = OutputStream()
try:
    main()
except BaseException as error:
    report_error_and_exit(error)
