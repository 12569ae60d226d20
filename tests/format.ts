// Entry point of `npm run format`: applies clang-format and Biome in place.
import { runProgram } from "../wasm/process.ts";
import { setUpToolchain } from "../wasm/toolchain.ts";
import { cppFiles } from "./sources.ts";

const { env } = await setUpToolchain();
await runProgram("clang-format", ["-i", ...cppFiles], env);
await runProgram("biome", ["check", "--write"]);
