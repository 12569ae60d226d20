import assert from "node:assert/strict";
import { test } from "node:test";
import {
  explainImportError,
  removeUnusedPlotImports,
} from "../../web/apps/cli/marking/python-imports.ts";

test("a plotting import is removed only if nothing outside the __main__ block uses it", () => {
  const statement = "import matplotlib.pyplot as plt";
  const policySource =
    "\nimport math\nclass Policy: pass\nif __name__ == '__main__':\n    plt.plot([1])\n";
  assert.equal(removeUnusedPlotImports(statement + policySource), policySource);
  const sourceUsingImport = `${statement}${policySource}plt.show()\n`;
  assert.equal(removeUnusedPlotImports(sourceUsingImport), sourceUsingImport);
});

test("a submitted module that cannot be imported is named, without the advice for packages", () => {
  const createMessage = (moduleName) =>
    `line 1: ModuleNotFoundError: No module named '${moduleName}'; Other packages need --python`;
  const fileNames = ["hw.zip/src/helper.py"];
  for (const moduleName of ["src", "helper"]) {
    const message = explainImportError(createMessage(moduleName), fileNames);
    assert.match(message, /hw.zip\/src\/helper.py was submitted, but .* beside the policy/);
    assert.doesNotMatch(message, /--python/);
  }
  assert.equal(explainImportError(createMessage("numpy"), fileNames), createMessage("numpy"));
  assert.match(explainImportError("ImportError: attempted relative import", []), /name alone/);
});
