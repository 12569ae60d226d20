// Runs before any package is installed, so it is plain JavaScript and imports only Node's built-in
// modules.
import { execSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";

const stampPath = "node_modules/.installed-lock";
const lockfileText = readFileSync("package-lock.json", "utf8");

// With --if-missing, the script runs during `npm install`, which has already installed the
// packages.
const isCurrent = process.argv.includes("--if-missing")
  ? existsSync("node_modules/tsx")
  : existsSync(stampPath) && readFileSync(stampPath, "utf8") === lockfileText;

if (!isCurrent) {
  console.error("Installing npm packages");
  execSync("npm ci --include=dev --ignore-scripts --no-audit --no-fund", { stdio: [0, 2, 2] });
  writeFileSync(stampPath, lockfileText);
}
