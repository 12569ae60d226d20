import { parseArgs } from "node:util";
import { LinkError } from "../../engine/link/link.ts";
import { DataError, DocumentError, getErrorMessage } from "../../engine/util/errors.ts";
import { commands } from "./commands.ts";
import { printLine } from "./files.ts";
import { helpText, version } from "./help.ts";
import { repeatedTableOptions, tableFlags } from "./table-options.ts";
import { sanitiseText } from "./terminal.ts";
import { InputError, UsageError } from "./usage-error.ts";

async function main(args: string[]): Promise<void> {
  const [commandName, ...commandArgs] = args;
  if (commandName === "help" || args.includes("--help") || args.includes("-h"))
    return printLine(helpText);
  if (commandName === "--version") return printLine(version);
  const command = commands.get(commandName ?? "");
  if (!command)
    throw new UsageError(commandName ? `There is no command "${commandName}".` : "Give a command.");

  const { values, positionals } = parseArguments(commandArgs, command.options);
  const [input = "", secondInput = ""] = positionals;
  const expectedInputs = command.secondInput
    ? [command.input, command.secondInput]
    : [command.input];
  if (positionals.length !== expectedInputs.length)
    throw new UsageError(`${commandName} takes one ${expectedInputs.join(" and one ")}.`);
  await command.run(input, values, secondInput);
}

/** The values of a repeatable option are joined by NUL, which no argument can contain. */
function parseArguments(args: string[], optionNames: string[]) {
  const optionConfigs = Object.fromEntries(
    optionNames.map((option) => [
      option,
      {
        type: tableFlags.includes(option) ? "boolean" : "string",
        multiple: ["policy", ...repeatedTableOptions].includes(option),
      } as const,
    ]),
  );
  try {
    const { values, positionals } = parseArgs({
      args,
      options: optionConfigs,
      allowPositionals: true,
    });
    const joinedEntries = Object.entries(values).map(([key, value]) => [
      key,
      [value].flat().join("\0"),
    ]);
    return { values: Object.fromEntries(joinedEntries), positionals };
  } catch (error) {
    throw new UsageError(getErrorMessage(error));
  }
}

// Ignores stream errors, since writeStandardOutput() reports them.
process.stdout.on("error", () => {});

main(process.argv.slice(2)).catch((error) => {
  console.error(sanitiseText(`regret-lab: ${getErrorMessage(error)}`));
  if (error instanceof InputError)
    for (const line of error.details) console.error(`  ${sanitiseText(line)}`);
  if (error instanceof UsageError) console.error("See regret-lab --help.");
  process.exitCode = [UsageError, InputError, DocumentError, LinkError, DataError].some(
    (errorClass) => error instanceof errorClass,
  )
    ? 2
    : 1;
});
