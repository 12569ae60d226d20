// Resource limits for one run of a custom policy. None depends on the machine.
export const limits = {
  megabytes: 64,
  /** The work for each call, in the units of wasm/meter.wat: about half a second. */
  work: 4e8,
  /** For importing the standard modules that Python code names, once for all of its runs. */
  importWork: 2e9,
  /** In an exercise and in marking, a run's budget is `work`, plus this much for each choice. */
  workPerChoice: 5e6,
  stackBytes: 64 * 1024,
  logLines: 100,
  lineLength: 300,
};

/**
 * When the remaining fuel falls below `reservedWork`, QuickJS is interrupted cleanly, so that the
 * error has a line number.
 */
export const reservedWork = 1e7;

export const limitMessages = {
  memory: `needs more than the limit of ${limits.megabytes} MB of memory`,
  work: "does too much work for one call; is a loop endless?",
  runBudget: "it is too slow to be marked, since its rounds take many milliseconds each",
};
