// Tests data import by file picker, drop and paste.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { createWorkbook } from "../workbook.ts";
import {
  computeNodeRegrets,
  readExperiment,
  readFinalRegrets,
  setUpPageTests,
  waitForState,
} from "./pages.ts";

const { openLab } = await setUpPageTests();
const smallExperiment = {
  environment: { kind: "bernoulli", means: [0.5, 0.4] },
  policies: [{ kind: "ucb1" }],
  horizon: 20,
  runs: 4,
};
const getButton = (page, name) => page.getByRole("button", { name, exact: true });
const createUpload = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

async function confirmImport(page) {
  await getButton(page, "Use this data").click();
  await page.locator("dialog").waitFor({ state: "detached" });
}

function dispatchDataEvent(page, eventType, text) {
  return page.evaluate(
    ([eventName, content]) => {
      const dataTransfer = new DataTransfer();
      if (eventName === "drop") dataTransfer.items.add(new File([content], "data.csv"));
      else dataTransfer.setData("text", content);
      const EventClass = eventName === "drop" ? DragEvent : ClipboardEvent;
      const eventInit = {
        dataTransfer: dataTransfer,
        clipboardData: dataTransfer,
        bubbles: true,
        cancelable: true,
      };
      document.body.dispatchEvent(new EventClass(eventName, eventInit));
    },
    [eventType, text],
  );
}

test("a selected file is previewed, its columns can be assigned, and its markup is escaped", async () => {
  const page = await openLab(smallExperiment, { viewport: { width: 320, height: 700 } });
  const csvText =
    "Pets\r\n<i>Größe</i>;Age;Kind\r\n0,5;3;<b>1</b>\r\n1,5;9;2\r\n0,25;4;<B>1</b>\r\n";
  await getButton(page, "Use your own data").click();
  await page.locator("dialog input[type=file]").setInputFiles(createUpload("pets.csv", csvText));
  await page.getByLabel("What the table holds").selectOption("labelled");
  await page.getByRole("table", { name: "Preview" }).getByText("0.25").waitFor();
  await page.getByRole("alert").getByText('Choose the column for "label".').waitFor();
  await page.getByLabel("Use column 3 (Kind) as").selectOption("label");
  await page.getByLabel("Use column 2 (Age) as").selectOption("");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
  await confirmImport(page);
  const experiment = await readExperiment(page);
  assert.deepEqual(experiment.environment.table, [
    [1, 0.5],
    [2, 1.5],
    [1, 0.25],
  ]);
  assert.deepEqual(await readFinalRegrets(page), await computeNodeRegrets(experiment));
  await page.locator(".watch").getByText("<i>Größe</i> =").waitFor();
  await page.getByText("1: <b>1</b>").waitFor();
  await getButton(page, "Undo").click();
  assert.equal((await readExperiment(page)).environment.kind, "bernoulli");
});

test("a dropped file and pasted cells open the preview, and a parse error preserves the input", async () => {
  const page = await openLab(smallExperiment);
  await dispatchDataEvent(page, "drop", "variant,clicked\nA,1\nB,0\nA,0");
  await confirmImport(page);
  assert.deepEqual((await readExperiment(page)).environment.names, ["A", "B"]);
  await dispatchDataEvent(page, "paste", "0.5\t1\n0.25\tn/a\n1\t1\n");
  await page.getByLabel("What the table holds").selectOption("rewards");
  await page.getByText('Row 2, column 2 is missing: it says "n/a".').waitFor();
  const textBox = page.getByRole("textbox", { name: "Data", exact: true });
  await textBox.fill((await textBox.inputValue()).replace("n/a", "0"));
  await confirmImport(page);
  const { environment, horizon } = await readExperiment(page);
  assert.deepEqual(
    [environment.table, horizon],
    [
      [
        [0.5, 0],
        [0.75, 1],
        [0, 0],
      ],
      3,
    ],
  );
});

test("a new edge list discards the previous one's source, sink and losses", async () => {
  const page = await openLab({
    ...smallExperiment,
    environment: { kind: "paths" },
    policies: [{ kind: "ftpl" }],
  });
  await dispatchDataEvent(page, "drop", "from,to,cost\nhome,mid,0.2\nmid,end,0.3");
  await confirmImport(page);
  await getButton(page, "Import").click();
  await dispatchDataEvent(page, "drop", "from,to\n1,2\n2,3\n1,3");
  await confirmImport(page);
  const { kind, edges, source, means, names } = (await readExperiment(page)).environment;
  assert.deepEqual(
    [kind, edges.length, source === 2, means, names],
    ["paths", 3, false, undefined, undefined],
  );
});

test("data over the link size limit persists across a reload, and is shared as a file that gives the same results", async () => {
  const page = await openLab(smallExperiment);
  const rows = Array.from({ length: 200_000 }, (_, index) => `${index % 3},${1 / (3 + index)}`);
  const fileInput = page.locator("header > input[type=file]");
  await fileInput.setInputFiles(createUpload("big.csv", `arm,reward\n${rows.join("\n")}`));
  await confirmImport(page);
  await page.getByText("200,000 rows of 2 numbers").waitFor();
  await page.waitForFunction(() => location.hash === "");
  await waitForState(page, "done");
  await page.getByLabel("Runs", { exact: true }).fill("7");
  await page.getByLabel("Log rounds").check();
  await waitForState(page, "done");
  const initialRegrets = await readFinalRegrets(page);
  page.on("dialog", (dialog) =>
    dialog.accept(page.problems.push("unexpected beforeunload dialog") && ""),
  );
  await page.reload();
  await page.getByText("Done: 7 runs").first().waitFor();
  assert.ok(await page.getByLabel("Log rounds").isChecked());
  assert.deepEqual(await readFinalRegrets(page), initialRegrets);
  await getButton(page, "Share").click();
  await page.getByText("too big for a link").waitFor();
  await getButton(page, "Download a self-contained page").waitFor();
  const downloadPromise = page.waitForEvent("download");
  await getButton(page, "Download the experiment file").click();
  const experimentJson = readFileSync(await (await downloadPromise).path(), "utf8");

  const otherPage = await openLab(smallExperiment);
  await otherPage
    .locator("header > input[type=file]")
    .setInputFiles(createUpload("big.json", experimentJson));
  await otherPage.getByText("200,000 rows of 2 numbers").waitFor();
  await waitForState(otherPage, "done");
  assert.deepEqual(await readFinalRegrets(otherPage), initialRegrets);
});

test("if storage is unavailable, the page prompts before discarding data over the link size limit", async () => {
  const page = await openLab(smallExperiment);
  await page.evaluate(() => {
    IDBFactory.prototype.open = () => {
      throw new DOMException("", "SecurityError");
    };
  });
  const names = Array.from({ length: 21_000 }, (_, index) => String(index).padEnd(200, "x"));
  const environment = { kind: "bernoulli", means: names.map(() => 0.5), names };
  await dispatchDataEvent(page, "drop", JSON.stringify({ ...smallExperiment, environment }));
  await page.waitForFunction(() => location.hash === "");
  await page.getByLabel("Log rounds").check();
  const dialogPromise = page.waitForEvent("dialog");
  await page.evaluate(() => void setTimeout(() => location.reload()));
  assert.equal((await dialogPromise).type(), "beforeunload");
  await (await dialogPromise).dismiss();
});

const readTableFile = (fileStem) =>
  readFileSync(new URL(`../data/tables/${fileStem}.csv`, import.meta.url), "utf8");

async function readImportSummary(page) {
  const rows = page.getByRole("table", { name: "What was read" }).locator("tbody tr");
  await rows.first().waitFor();
  return (await rows.allInnerTexts()).map((row) => row.replace(/\s+/g, " ")).join("; ");
}

test("each imported table previews its arms, regardless of the previous environment", async () => {
  const page = await openLab(smallExperiment);
  const numericTable = "A,B\n0.9,0.2\n0.7,0.4";
  for (const [csvText, expectedSummary, expectedKind, expectedLabel] of [
    [readTableFile("summary"), "A 10,000 0.05; B 2,000 0.08; C 5,000 0.06", "bernoulli", "C"],
    [readTableFile("daily"), "Control 2,000 0.051; Banner 400 0.085", "bernoulli", "Banner"],
    ["city,mean\nOslo,0.5\nLima,0.25", "Oslo 0.5; Lima 0.25", "bernoulli", "Lima"],
    [
      readTableFile("losses"),
      "loss_A 12 0.185; loss_B 12 0.48; loss_C 12 0.78",
      "losses",
      "loss_C",
    ],
    [numericTable, "A 2 0.8; B 2 0.3", "losses", "B"],
    [numericTable, "A 2 0.8; B 2 0.3", "losses", "B"],
    [readTableFile("visitors"), "Old 3 0.3333; New 3 0.6667", "outcomes", "New"],
    [
      readTableFile("edges"),
      "Home – Bridge 0.2; Home – Tunnel 0.5; Bridge – Work 0.6; Tunnel – Work 0.1",
      "paths",
      "Tunnel",
    ],
  ]) {
    await dispatchDataEvent(page, "drop", csvText);
    assert.equal(await readImportSummary(page), expectedSummary);
    await confirmImport(page);
    const { environment, horizon } = await readExperiment(page);
    assert.equal(environment.kind, expectedKind);
    assert.ok(
      expectedKind === "losses"
        ? horizon === environment.table.length
        : horizon >= smallExperiment.horizon,
    );
    if (csvText === numericTable) assert.deepEqual(environment.table[0], [0.1, 0.8]);
    await page
      .locator(".watch :is(svg, .legend)")
      .getByText(expectedLabel, { exact: true })
      .first()
      .waitFor();
  }
});

test("missing values require a choice, and a rejected file clears the previous preview", async () => {
  const page = await openLab(smallExperiment);
  await dispatchDataEvent(page, "drop", readTableFile("gaps"));
  await page.getByRole("alert").getByText("3 of 7 rows have gaps").waitFor();
  assert.ok(await getButton(page, "Use this data").isDisabled());
  await getButton(page, "Drop those rows").click();
  await page.getByText("Dropped 3 of 7 rows").waitFor();
  assert.equal(await readImportSummary(page), "elm 2 0.5; oak 2 0.5");
  await getButton(page, "Count blanks as 0").click();
  await page.getByText("Counted blanks as 0 in 3 of 7 rows").waitFor();
  await getButton(page, "Choose again").click();
  await getButton(page, "Ignore column 2 (length)").click();
  await page.getByRole("alert").getByText("2 of 7 rows have gaps").waitFor();
  await getButton(page.locator(".question").last(), "Ignore column 3 (mass)").click();
  await page.getByRole("alert").getByText("1 of 7 rows has gaps").waitFor();
  const questionPanel = page.locator(".question").last();
  assert.equal(await questionPanel.getByRole("button", { name: /^Ignore/ }).count(), 0);
  await getButton(questionPanel, "Count blanks as 0").click();
  await page.locator("dialog .primary:enabled").waitFor();
  assert.equal(await readImportSummary(page), "ash 3 0.4286; elm 2 0.2857; oak 2 0.2857");

  const fileInput = page.locator("dialog input[type=file]");
  await fileInput.setInputFiles(createUpload("old.csv", Buffer.from("café,1", "latin1")));
  await page.getByRole("alert").getByText("not UTF-8").waitFor();
  assert.equal(await page.locator("dialog table").count(), 0);
  assert.ok(await getButton(page, "Use this data").isDisabled());
});

test("a workbook is imported from the selected sheet", async () => {
  const page = await openLab(smallExperiment);
  const sheets = {
    Earlier: [["mean"], [0.5], [0.25]],
    Results: [
      ["Variant", "Visitors", "Orders"],
      ["Old", 400, 10],
      ["New", 200, 9],
    ],
  };
  await page
    .locator("header > input[type=file]")
    .setInputFiles(createUpload("a.xlsx", createWorkbook(sheets)));
  await page.getByLabel("Sheet", { exact: true }).selectOption("Sheet: Results");
  assert.equal(await readImportSummary(page), "Old 400 0.025; New 200 0.045");
  await confirmImport(page);
  assert.deepEqual((await readExperiment(page)).environment.means, [0.025, 0.045]);
});

test("an ambiguous table requires an answer, which can be changed with one click", async () => {
  const page = await openLab(smallExperiment, { viewport: { width: 360, height: 740 } });
  const summaryTable = page.getByRole("table", { name: "What was read" });
  await dispatchDataEvent(page, "drop", readTableFile("two-metrics"));
  await page.getByRole("alert").getByText("Column 2 (Metric) divides the rows").waitFor();
  assert.ok(await getButton(page, "Use this data").isDisabled());
  await getButton(page, "Add to cart").click();
  await summaryTable.getByText("0.28").waitFor();
  await getButton(page, "Purchase").click();
  await summaryTable.getByText("0.055").waitFor();
  assert.equal(await getButton(page, "Purchase").getAttribute("aria-pressed"), "true");
  assert.equal(await page.getByRole("table", { name: "Preview" }).getByText("Add to").count(), 0);
  assert.equal(await page.getByLabel("Control", { exact: true }).inputValue(), "Original");
  await page.getByLabel("Control", { exact: true }).selectOption("Variation 1");
  await summaryTable.locator("tbody tr").first().getByText("Variation 1").waitFor();
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  await confirmImport(page);
  const { names, means } = (await readExperiment(page)).environment;
  assert.deepEqual(
    [names, means],
    [
      ["Variation 1", "Original"],
      [0.055, 0.04],
    ],
  );
  await page
    .getByRole("table", { name: "Estimated means" })
    .getByText("0.0425 to 0.0709")
    .waitFor();
});

test("an edited mean is no longer shown as an estimate, until the edit is undone", async () => {
  const page = await openLab(smallExperiment);
  const estimatesTable = page.getByRole("table", { name: "Estimated means" });
  await dispatchDataEvent(page, "drop", readTableFile("control-last"));
  await confirmImport(page);
  await estimatesTable.waitFor();
  await page.getByRole("textbox", { name: /^Mean of .*New checkout|^Mean of arm 2/ }).fill("0.09");
  await estimatesTable.waitFor({ state: "detached" });
  await getButton(page, "Undo").click();
  await estimatesTable.getByText("0.0380").waitFor();
});
