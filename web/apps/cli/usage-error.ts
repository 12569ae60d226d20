/** An error in a command's arguments. */
export class UsageError extends Error {}

/** An error in a command's input file. */
export class InputError extends Error {
  /** @param details Lines to print below the message. */
  constructor(
    message: string,
    readonly details: string[] = [],
  ) {
    super(message);
  }
}
