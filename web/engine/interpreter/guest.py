# Runs inside Python, between the host and a user's code, as guest.ts does in JavaScript. That code can
# tamper with anything here, so the host and the core validate every output. The file appended to
# this one, sandbox.py or cpython.py, defines read_numbers(), write_numbers(), solve_oracle() and get_entropy().
import json
import math
import os
import random
import re
import sys
import traceback
import types
from typing import Any, Callable, Dict, List, Optional, Tuple

policy_path, policy_source, policy_code = "", "", None


class PolicyError(Exception):
    """Reported by its message alone, without the exception's type name."""


def format_missing_key(key, names):
    return "%r is not given; there is %s" % (key, ", ".join(sorted(names)) or "none")


class Problem:
    def __getattr__(self, key):
        raise AttributeError(format_missing_key(key, self.__dict__))

    def __repr__(self):
        return "Problem(%s)" % ", ".join(sorted(self.__dict__))


class UnquotedText(str):
    """A KeyError shows the repr() of its argument."""

    __repr__ = str.__str__


class AttributeDict(dict):
    """A dict whose keys are also attributes: values["c"] or values.c."""

    def __missing__(self, key):
        raise KeyError(UnquotedText(format_missing_key(key, self)))

    def __getattr__(self, key):
        if key in self:
            return self[key]
        raise AttributeError(format_missing_key(key, self))


class Parameters(AttributeDict):
    """Code may look for a parameter that was not given, so as to have a default of its own. That is an
    error only if a parameter has a similar name, which the source neither quotes nor reads as an attribute."""

    def __contains__(self, key: object) -> bool:
        if super().__contains__(key):
            return True
        if isinstance(key, str) and key not in checked_keys:
            for name in self:
                pattern = r"""(["']|(?<!self)\.)%s\b""" % re.escape(name)
                if key in misspellings.get(name, ()) and not re.search(pattern, policy_source):
                    raise PolicyError("the code reads parameters[%r], but the parameter is named %s" % (key, name))
            checked_keys.add(key)
        return False

    def get(self, key: Any, default: Any = None) -> Any:
        return self[key] if key in self else default


checked_keys = set()
# For each parameter, the keys in the source that the core found to be similar to its name.
misspellings: Dict[str, List[str]] = {}

# A seed in the code would repeat the same draws in every run, and one from the clock would never repeat.
# So every generator ignores the seed that it is given, and takes its state from the run's entropy.
run_entropy, library_entropy = random.Random(0), random.Random(0)
set_seed = random.Random.seed


def seed_from_entropy(self: random.Random, a: object = None, version: int = 2) -> None:
    set_seed(self, get_entropy().getrandbits(128))


def generate_random_bytes(size: int) -> bytes:
    return get_entropy().getrandbits(8 * size + 8).to_bytes(size + 1, "little")[:size]


def seed_run(seed: int) -> None:
    set_seed(run_entropy, seed)
    random.seed()


random.Random.seed = seed_from_entropy
random.seed = random.random.__self__.seed
os.urandom = random._urandom = generate_random_bytes


def compile_policy(source: str, path: str) -> None:
    global policy_path, policy_source, policy_code
    policy_path, policy_source = path, source
    policy_code = compile(source, path, "exec", dont_inherit=True)


def run_policy_module() -> Dict[str, Any]:
    module = sys.modules["policy"] = types.ModuleType("policy")
    module.__file__ = policy_path
    exec(policy_code, module.__dict__)
    return module.__dict__


def find_policy_line(error: BaseException) -> int:
    """The innermost line of the user's code in the traceback, or 0."""
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == policy_path]
    return lines[-1] or 0 if lines else 0


def describe_error(error: BaseException) -> Tuple[str, int]:
    """Returns the error's message and its line number in the user's code."""
    is_syntax_error = isinstance(error, SyntaxError)
    line = error.lineno if is_syntax_error and policy_code is None else find_policy_line(error)
    name = "" if isinstance(error, PolicyError) else type(error).__name__
    cause = error.msg if is_syntax_error else str(error)
    return ": ".join(part for part in (name, cause) if part), line or 0


class RandomSource:
    def uniform(self):
        return random.random()

    def normal(self):
        return random.gauss(0, 1)

    def beta(self, a, b):
        return random.betavariate(a, b)

    def gamma(self, shape):
        return random.gammavariate(shape, 1)


# The build defines CALL_TABLE_JSON above this file, from call-table.ts.
call_table = json.loads(CALL_TABLE_JSON)
CONVERSIONS = {None: "%s", "int": "int(%s)", "int[]": "[int(value) for value in %s]"}


def format_argument(name: str, expression: str, type_name: Optional[str] = None) -> str:
    return CONVERSIONS[type_name] % expression.replace("feedback", "read_numbers(count)")


def compile_call(specification: Dict[str, Any], method: str, parameters: str) -> Callable[..., Any]:
    """Returns a function of `parameters` that calls the policy's `method` with the table's arguments."""
    arguments = ", ".join(format_argument(*argument) for argument in specification[method])
    return eval("lambda %s: call_%s(%s)" % (parameters, method, arguments), globals())


compiled_calls = {
    name: (compile_call(specification, "choose", "t"), compile_call(specification, "learn", "arm, reward, count"))
    for name, specification in call_table.items()
}


def format_signature(method: str) -> str:
    return ", ".join(argument[0] for argument in call_table[offers][method])


def convert_to_number(value, message_prefix):
    if isinstance(value, (int, float)) and not isinstance(value, bool):
        return float(value)
    if getattr(value, "shape", None) == () and value.dtype.kind in "iuf":
        return float(value)
    raise PolicyError("%s %s, which is not a number" % (message_prefix, repr(value)[:80]))


def convert_to_list(values, message_prefix):
    try:
        values = list(values)
    except TypeError:
        raise PolicyError("%s %s, which is not a list" % (message_prefix, repr(values)[:80]))
    return [convert_to_number(value, message_prefix + " a list with") for value in values]


def oracle(costs):
    solution = solve_oracle(convert_to_list(costs, "oracle() was given"))
    if solution is None:
        raise ValueError("oracle() needs a finite cost for each of the %d coordinates" % arms)
    return solution


def call_with_accepted_arguments(method, arguments, min_count, error_message):
    """Calls `method` with the longest prefix of `arguments` that it accepts, of at least `min_count` items.
    Returns the result, and a function that truncates later calls' arguments in the same way."""
    for count in range(len(arguments), min_count - 1, -1):
        try:
            result = method(*arguments[:count])
        except TypeError as error:
            if find_policy_line(error):
                raise
            continue
        return result, method if count == len(arguments) else lambda *values: method(*values[:count])
    raise PolicyError(error_message)


def bind_and_call_choose(*arguments):
    global call_choose
    error_message = "choose() must take (self, %s)" % format_signature("choose")
    result, call_choose = call_with_accepted_arguments(policy.choose, arguments, 1, error_message)
    return result


def bind_and_call_learn(*arguments):
    global call_learn
    error_message = "learn() must take (self, %s)" % format_signature("learn")
    call_learn = call_with_accepted_arguments(policy.learn, arguments, 2, error_message)[1]


def read_offer(count):
    global offer
    values = read_numbers(count)
    if has_action_matrix:
        width = count // arms
        offer = [values[offset : offset + width] for offset in range(0, count, width)]
    else:
        offer = values


def create_policy(setup, count):
    global arms, offers, policy, call_choose, call_learn
    global has_action_matrix, has_oracle, dispatch_choose, dispatch_learn, is_pass_through
    fields = json.loads(setup)
    misspellings.update(fields.pop("misspellings"))
    arms, offers = fields["arms"], fields.pop("offers", "none")
    has_action_matrix = "hasActionMatrix" in call_table[offers]
    has_oracle = "hasOracle" in call_table[offers]
    dispatch_choose, dispatch_learn = compiled_calls[offers]
    # If the table passes the host's arguments on unchanged, a direct call saves a frame in each round.
    expressions = [argument[1:] for method in ("choose", "learn") for argument in call_table[offers][method]]
    is_pass_through = expressions == [["t"], ["arm"], ["reward"]]
    call_choose, call_learn = bind_and_call_choose, bind_and_call_learn
    if count:
        read_offer(count)
    fields["random"] = RandomSource()
    if has_action_matrix:
        fields["actions"] = offer
    if has_oracle:
        fields["oracle"] = oracle
    problem = Problem()
    for key, value in fields.items():
        setattr(problem, key, AttributeDict(value) if isinstance(value, dict) else value)
    problem.parameters = Parameters(fields["parameters"])
    policy_class = run_policy_module().get("Policy")
    if not callable(policy_class):
        raise PolicyError("the code must define a class named Policy")
    policy = call_with_accepted_arguments(policy_class, (problem,), 0, "Policy must have __init__(self, problem)")[0]
    for name in ("choose", "learn"):
        if not callable(getattr(policy, name, None)):
            raise PolicyError("Policy must have a method named " + name)


def choose(t, count):
    global offer
    if count:
        read_offer(count)
    if is_pass_through:
        arm = call_choose(t)
    elif has_oracle:
        action = convert_to_list(dispatch_choose(t), "choose() returned")
        offer = action
        write_numbers(action)
        return len(action)
    else:
        arm = dispatch_choose(t)
    return arm if type(arm) is int and 0 <= arm < arms else convert_to_number(arm, "choose() returned")


def learn(arm, reward, count):
    if is_pass_through:
        call_learn(arm, reward)
    else:
        dispatch_learn(arm, reward, count)


def sanitise_shape(item):
    """Omits a non-finite score or probability. Any other non-finite value omits all but those two keys."""
    shape = item if isinstance(item, dict) else {} if item is None else {"estimate": item}
    non_finite_keys = [key for key in shape if isinstance(shape[key], float) and not math.isfinite(shape[key])]
    score_keys = ("score", "probability")
    is_known = all(key in score_keys for key in non_finite_keys)
    return {key: shape[key] for key in shape if key not in non_finite_keys and (is_known or key in score_keys)}


def inspect_policy():
    if not hasattr(policy, "inspect"):
        return ""
    shapes = policy.inspect()
    is_list = isinstance(shapes, (list, tuple))
    return json.dumps([sanitise_shape(shape) for shape in shapes] if is_list else None)
