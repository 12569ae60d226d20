// Writes the page's style sheet, those of its lazy modules, and the theme colours for exported
// figures.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { repositoryRoot } from "../../wasm/process.ts";
import { bundleText } from "./bundle.ts";
import { readText, writeIfChanged, writeTextModule } from "./files.ts";

const stylesDirectory = "web/ui/styles";

export async function writeStyles(): Promise<void> {
  writeTextModule("styles", await bundleText(`${stylesDirectory}/lab.css`));
  for (const fileName of readdirSync(join(repositoryRoot, stylesDirectory, "parts")))
    writeTextModule(
      `styles/${fileName.replace(".css", "")}`,
      await bundleText(`${stylesDirectory}/parts/${fileName}`),
    );

  const [lightColoursJson, darkColoursJson] = readText(`${stylesDirectory}/theme.css`)
    .split('[data-theme="dark"]')
    .map((rules) => [...rules.matchAll(/--([\w-]+): (#\w+);/g)].map((match) => match.slice(1)))
    .map((colours) => JSON.stringify(Object.fromEntries(colours)));
  writeIfChanged(
    "build/generated/colours.ts",
    `export const light: Record<string, string> = ${lightColoursJson};\nexport const dark: Record<string, string> = ${darkColoursJson};\n`,
  );
}
