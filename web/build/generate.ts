// Writes build/generated/, which the source imports as #generated/*, and the reference page.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { readGlossary } from "../apps/lessons/glossary.ts";
import { replaceProse } from "../engine/catalogue/prose.ts";
import type { BoundaryTypes, Catalogue, Family } from "../engine/catalogue/types.ts";
import { typesetTex } from "../ui/typeset.ts";
import { bundleText } from "./bundle.ts";
import { generateDocumentTypes } from "./document-types.ts";
import { compressToBase64, readText, writeIfChanged, writeTextModule } from "./files.ts";
import { createMathFont, subsetFonts, writeFigureFonts, writeLessonFont } from "./fonts.ts";
import { registerModuleSources } from "./notices.ts";
import { generateReferencePage } from "./reference-page.ts";
import { generateEnums, generateResultTypes } from "./result-types.ts";
import { writeStyles } from "./styles.ts";

const glueTypes = `declare function createModule<Exports>(options: {
  instantiateWasm(imports: WebAssembly.Imports, receive: (instance: WebAssembly.Instance) => void): void;
}): Promise<Exports>;
export = createModule;
`;

/**
 * Puts spaces around each command and each other character, so that t does not match inside \theta.
 */
const tokeniseTex = (tex: string) =>
  ` ${tex
    .replace(/\\(text|mathrm|operatorname|begin|end)\{.*?\}/g, "")
    .match(/\\[a-z]+|\S/gi)
    ?.join(" ")} `;

function annotateSymbols({ families, policies }: Catalogue): void {
  for (const { name, symbols } of families) {
    for (const symbol of symbols) symbol.mathml = typesetTex(symbol.tex);
    for (const formula of policies.flatMap(({ family, formulas }) =>
      family === name ? formulas : [],
    ))
      formula.symbols = symbols.flatMap(({ tex }, index) =>
        tokeniseTex(formula.tex).includes(tokeniseTex(tex)) ? [index] : [],
      );
  }
}

/** Writes the typeset formulas as a separate module from the rest of the catalogue. */
async function writeFormulas({ families, policies }: Catalogue): Promise<void> {
  const serialiseByFamily = (getValue: (family: Family) => unknown) =>
    JSON.stringify(
      Object.fromEntries(families.map((family) => [family.name, getValue(family)])),
      (key, value) => (key === "tex" ? "" : value),
    );
  const formulasJson = serialiseByFamily(({ name }) =>
    Object.fromEntries(
      policies
        .filter(({ family }) => family === name)
        .map((policy) => [policy.kind, policy.formulas]),
    ),
  );
  const symbolsJson = serialiseByFamily((family) => family.symbols);
  writeIfChanged(
    "build/generated/formulas.ts",
    `import type { Family, Formula } from "../../web/engine/catalogue/types.ts";
export const formulas: Record<string, Record<string, Formula[]>> = ${formulasJson};
export const symbols: Record<string, Family["symbols"]> = ${symbolsJson};
export const font = ${JSON.stringify(await createMathFont("Regret Lab Math", formulasJson + symbolsJson))};
`,
  );
  registerModuleSources("formulas", [
    "node_modules/@fontsource/stix-two-math",
    "node_modules/temml",
  ]);
}

export async function generateAllModules(wasmDirectory: string): Promise<void> {
  const wasmBytes = readFileSync(join(wasmDirectory, "core.wasm"));
  writeIfChanged("build/generated/core.cjs", readFileSync(join(wasmDirectory, "core.cjs"), "utf8"));
  writeIfChanged("build/generated/core.d.cts", glueTypes);
  writeTextModule("wasm", compressToBase64(wasmBytes));

  const { instantiateCore } = await import("../engine/wasm/core.ts");
  const core = await instantiateCore(await WebAssembly.compile(wasmBytes));
  const boundaryTypes: BoundaryTypes = JSON.parse(core.getBoundaryTypes());
  writeIfChanged("build/generated/enums.ts", generateEnums(boundaryTypes));
  const { computeSelfTestDigest } = await import("../engine/wasm/self-test.ts");
  writeIfChanged(
    "build/generated/known-answer.ts",
    `export default ${computeSelfTestDigest(core)};\n`,
  );
  const catalogue: Catalogue = JSON.parse(core.catalogue());
  const formulas = [...catalogue.policies, ...catalogue.environments].flatMap(
    (kind) => kind.formulas,
  );
  for (const formula of formulas) formula.mathml = typesetTex(`\\displaystyle ${formula.tex}`);
  annotateSymbols(catalogue);
  await writeFormulas(catalogue);
  const strippedCatalogue = JSON.parse(
    JSON.stringify(catalogue, (key, value) =>
      key === "formulas" || key === "symbols" ? [] : value,
    ),
  );
  const prose: Record<string, string> = {};
  replaceProse(strippedCatalogue, (path, text) => {
    if (path in prose) throw new Error(`Two entries of the catalogue have the path ${path}`);
    prose[path] = text;
    return "";
  });
  const catalogueJson = JSON.stringify(strippedCatalogue);
  writeIfChanged(
    "build/generated/prose.ts",
    `export const prose: Record<string, string> = ${JSON.stringify(prose)};\n`,
  );
  writeIfChanged(
    "build/generated/catalogue.ts",
    `import type { Catalogue } from "../../web/engine/catalogue/types.ts";\nexport const catalogue: Catalogue = JSON.parse(${JSON.stringify(catalogueJson)});\n`,
  );
  writeIfChanged("build/generated/document.ts", generateDocumentTypes(catalogue));
  writeIfChanged(
    "build/generated/results.ts",
    generateResultTypes(catalogue.measures, boundaryTypes),
  );
  writeIfChanged("docs/catalogue.md", generateReferencePage(catalogue));

  const fonts = await subsetFonts();
  registerModuleSources("fonts", ["node_modules/@fontsource-variable/inter"]);
  writeIfChanged("build/generated/fonts.ts", `export default ${JSON.stringify(fonts)};\n`);
  await writeFigureFonts();
  await writeLessonFont();
  writeTextModule("base", process.env.REGRET_LAB_BASE ?? "");
  const { parseWebAddress } = await import("../engine/link/public-address.ts");
  if (process.env.REGRET_LAB_BASE && !parseWebAddress(process.env.REGRET_LAB_BASE)) {
    throw new Error("REGRET_LAB_BASE must be an absolute URL, such as https://example.org/lab/");
  }
  await generateFromWebSources();
}

/** The generated modules that depend on web/, and not on the core's catalogue. */
export async function generateFromWebSources(): Promise<void> {
  writeIfChanged(
    "build/generated/glossary.ts",
    `export const glossary = ${JSON.stringify(readGlossary(readText("web/ui/glossary.md")))};\nexport type TermName = keyof typeof glossary;\n`,
  );
  await writeStyles();
  writeTextModule(
    "worker",
    await bundleText("web/engine/workers/worker-server.ts", { globalName: "host" }),
  );
}
