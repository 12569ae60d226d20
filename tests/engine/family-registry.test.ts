import assert from "node:assert/strict";
import { test } from "node:test";
import { catalogue } from "../../web/engine/catalogue/lookup.ts";
import { replaceProse } from "../../web/engine/catalogue/prose.ts";
import { getCustomCodeInterface } from "../../web/families/registry.ts";

test("catalogue text is restored by path, whatever the order of the entries", () => {
  const catalogueCopy = structuredClone(catalogue);
  const textByPath = new Map();
  replaceProse(catalogueCopy, (path, text) => {
    textByPath.set(path, text);
    return "";
  });
  assert.match(textByPath.get("/document/seed/help"), /seed/);
  const reverseEntries = () => {
    catalogueCopy.policies.reverse();
    for (const { parameters } of catalogueCopy.environments) parameters.reverse();
  };
  reverseEntries();
  replaceProse(catalogueCopy, (path) => textByPath.get(path));
  reverseEntries();
  assert.deepEqual(catalogueCopy, catalogue);
});

test("each family with a custom policy declares how it calls the code", () => {
  const families = catalogue.policies.flatMap(({ kind, family }) =>
    kind === "custom" ? family : [],
  );
  assert.ok(families.length > 0);
  for (const family of families) {
    const { chooseArguments, compatibleFamilies = [] } = getCustomCodeInterface(family);
    assert.equal(chooseArguments[0], "t");
    for (const otherFamily of compatibleFamilies)
      assert.ok(families.includes(otherFamily), otherFamily);
  }
});
