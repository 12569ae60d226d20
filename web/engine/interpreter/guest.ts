// Runs inside QuickJS, between the host and a user's code. That code can modify anything in this
// module, so the host and the core validate all of its output.
import { type CallSpecification, callTable } from "./call-table.ts";
import { limits } from "./limits.ts";
import { type Misspellings, trackParameterReads } from "./parameters.ts";
import { requestCodes } from "./runtime.ts";

interface ProblemSetup {
  arms: number;
  parameters: Record<string, number>;
  misspellings: Misspellings;
  /**
   * The meaning of the numbers that come with each round; or "oracle" if the policy chooses sets
   * with an oracle.
   */
  offers?: "actions" | "context" | "state" | "oracle";
  dimension?: number;
}

interface CustomPolicy {
  choose(t: number, ...context: unknown[]): unknown;
  learn(...feedback: unknown[]): void;
  inspect?(): unknown;
}

type RoundContext = number[] | number[][];

declare const create: (problem: object) => CustomPolicy;

function formatValue(value: unknown): string {
  if (typeof value !== "object" || value === null || value instanceof Error) return String(value);
  try {
    return JSON.stringify(value, (_, item) => {
      if (ArrayBuffer.isView(item) || item instanceof Set || item instanceof Map)
        return Array.from(item as Iterable<unknown>);
      return typeof item === "number" && !Number.isFinite(item) ? String(item) : item;
    });
  } catch {
    return String(value);
  }
}

/** Omits an infinite score. Any other non-finite number leaves the arm's belief unknown. */
function toArmBelief(input: unknown): object {
  const { score, probability, ...belief }: Record<string, unknown> =
    typeof input === "object" ? ((input ?? {}) as Record<string, unknown>) : { estimate: input };
  const isUsable = (value: unknown) => typeof value !== "number" || Number.isFinite(value);
  return {
    ...(Object.values(belief).every(isUsable) && belief),
    ...(isUsable(score) && { score }),
    ...(isUsable(probability) && { probability }),
  };
}

interface CompiledCalls extends Omit<CallSpecification, "choose" | "learn"> {
  choose(policy: CustomPolicy, t: number, offer?: RoundContext): unknown;
  learn(
    policy: CustomPolicy,
    arm: number,
    reward: number,
    offer?: RoundContext,
    feedback?: number[],
  ): void;
}

function compileCalls(specification: CallSpecification): CompiledCalls {
  const compileCall = (method: "choose" | "learn", parameterList: string) => {
    const argumentExpressions = specification[method].map(([, value]) => value);
    return new Function(
      `policy, ${parameterList}`,
      `return policy.${method}(${argumentExpressions})`,
    );
  };
  return {
    ...specification,
    choose: compileCall("choose", "t, offer") as CompiledCalls["choose"],
    learn: compileCall("learn", "arm, reward, offer, feedback") as CompiledCalls["learn"],
  };
}

/**
 * `sharedBuffer` carries each call's numeric arguments and result. Returns the functions that the
 * host calls.
 */
export function start(
  sharedBuffer: ArrayBuffer,
  serveRequest: (requestCode: number, a?: number, b?: number) => number,
  printLine: (line: string) => void,
) {
  const slots = new Float64Array(sharedBuffer) as Float64Array & [number, number];
  const callsByOffer = new Map(
    Object.entries(callTable).map(([name, specification]) => [name, compileCalls(specification)]),
  );
  let compiledCalls: CompiledCalls;
  let setup: ProblemSetup;
  let policy: CustomPolicy;
  let context: RoundContext | undefined;
  let checkParameters: () => void;
  let loggedLineCount = 0;

  const random = {
    uniform: () => serveRequest(requestCodes.uniform),
    normal: () => serveRequest(requestCodes.normal),
    beta(a: number, b: number) {
      const value =
        typeof a === "number" && typeof b === "number" ? serveRequest(requestCodes.beta, a, b) : -1;
      if (value >= 0) return value;
      throw new RangeError(
        `random.beta() needs two numbers from 1e-100 to 1e15, not ${formatValue(a)} and ${formatValue(b)}`,
      );
    },
    gamma(shape: number) {
      const value = typeof shape === "number" ? serveRequest(requestCodes.gamma, shape) : -1;
      if (value >= 0) return value;
      throw new RangeError(
        `random.gamma() needs a number from 1e-100 to 1e15, not ${formatValue(shape)}`,
      );
    },
  };
  const logValues = (...values: unknown[]) => {
    if (loggedLineCount++ <= limits.logLines) printLine(values.map(formatValue).join(" "));
  };
  Math.random = random.uniform;
  Reflect.deleteProperty(globalThis, "Date");
  Object.assign(globalThis, {
    console: {
      log: logValues,
      info: logValues,
      warn: logValues,
      error: logValues,
      debug: logValues,
    },
  });

  function readContext(buffer: ArrayBuffer): void {
    const numbers = new Float64Array(buffer);
    const dimension = setup.dimension ?? 0;
    const getRow = (_?: unknown, rowIndex = 0) => [
      ...numbers.subarray(rowIndex * dimension, (rowIndex + 1) * dimension),
    ];
    context = compiledCalls.hasActionMatrix
      ? Array.from({ length: setup.arms }, getRow)
      : [...numbers];
  }

  /**
   * Sends a list to the core and returns it. Returns undefined if `input` is not a list of numbers.
   */
  function putValues(input: unknown): number[] | undefined {
    const isList = Array.isArray(input) || ArrayBuffer.isView(input) || input instanceof Set;
    const list = isList ? Array.from(input as Iterable<number>) : undefined;
    const putValue = (value: number, index: number) =>
      typeof value === "number" && serveRequest(requestCodes.put, index, value) <= 0;
    return list?.every(putValue) ? list : undefined;
  }

  function solveOracle(costs: unknown): number[] {
    const solutionLength = serveRequest(requestCodes.solve, putValues(costs)?.length ?? 0);
    if (solutionLength >= 0)
      return Array.from({ length: solutionLength }, (_, index) =>
        serveRequest(requestCodes.take, index),
      );
    throw new RangeError(`oracle() needs a finite cost for each of the ${setup.arms} coordinates`);
  }

  function chooseSet(t: number): number {
    const chosenSet = compiledCalls.choose(policy, t);
    context = putValues(chosenSet);
    if (context) return context.length;
    throw `choose() returned ${formatValue(chosenSet)}, which is not a list of numbers`;
  }

  return {
    open(buffer: ArrayBuffer | undefined, setupJson: string): void {
      setup = JSON.parse(setupJson);
      compiledCalls = callsByOffer.get(setup.offers ?? "none") as CompiledCalls;
      if (buffer) readContext(buffer);
      if (typeof create !== "function") throw "the code must define a function named create";
      const { offers, misspellings, ...problem } = setup;
      const { parameters, check } = trackParameterReads(
        problem.parameters,
        misspellings,
        logValues,
      );
      checkParameters = check;
      policy = create({
        ...problem,
        parameters,
        random,
        ...(compiledCalls.hasActionMatrix && { actions: context }),
        ...(compiledCalls.hasOracle && { oracle: solveOracle }),
      });
      for (const name of ["choose", "learn"] as const) {
        if (typeof policy?.[name] !== "function")
          throw `create() must return an object with a function named ${name}`;
      }
    },

    choose(buffer?: ArrayBuffer): void {
      if (buffer) readContext(buffer);
      const t = slots[0];
      const arm = compiledCalls.hasOracle ? chooseSet(t) : compiledCalls.choose(policy, t, context);
      // A misspelt parameter is the likely cause of an invalid arm.
      if (!Number.isInteger(arm)) checkParameters();
      if (typeof arm !== "number") {
        const formattedArm = typeof arm === "string" ? JSON.stringify(arm) : formatValue(arm);
        throw `choose() returned ${formattedArm}, which is not a number`;
      }
      slots[0] = arm;
    },

    learn(buffer?: ArrayBuffer): void {
      const arm = slots[0] | 0;
      const observation = buffer && [...new Float64Array(buffer)];
      compiledCalls.learn(policy, arm, slots[1], context, observation);
      checkParameters();
    },

    inspect(): string {
      if (!policy.inspect) return "";
      const beliefs = policy.inspect();
      const isList = Array.isArray(beliefs) || beliefs instanceof Float64Array;
      return isList ? JSON.stringify(Array.from(beliefs, toArmBelief)) : "null";
    },

    /** The stack, a blank line and the message. */
    explain(thrownValue: unknown): string {
      return `${thrownValue instanceof Error ? thrownValue.stack?.slice(0, 2000).trim() : ""}\n\n${formatValue(thrownValue)}`;
    },
  };
}
