// Tables that must be read without a question, and tables that must raise one.
import assert from "node:assert/strict";
import { test } from "node:test";
import { readLayout } from "../../web/engine/tables/import-table.ts";
import { mergeOptions } from "../../web/engine/tables/options.ts";
import { assertNear, engine, runCli } from "./support.ts";
import {
  getAnswer,
  getQuestion,
  getTablePath,
  importArms,
  importEnvironment,
  importTable,
  readTableFile,
} from "./table-support.ts";

/** Returns a summary of the imported arms, such as "A 100 0.05; B 200 0.1". */
async function describeArms(text, options) {
  const arms = await importArms(text, options);
  const formatArm = ([name, sampleCount, mean]) =>
    `${name} ${sampleCount ?? "-"} ${+mean.toPrecision(4)}`;
  return arms.map(formatArm).join("; ");
}

const header = "variant,visitors,conversions";

test("ordinary tables are read without a question", async () => {
  const totalRowSummary = "Original 12480 0.02997; Green button 12391 0.03398";
  for (const [text, expectedSummary] of [
    [readTableFile("cumulative"), "A 200 0.075; B 200 0.1"],
    [readTableFile("percent-heading"), "Control 1000 0.045; Variation 1000 0.052"],
    [readTableFile("percent-heading-small"), "Control - 0.0045; Variation - 0.0052"],
    [readTableFile("mean-and-sd"), "Old 200 50; New 200 53"],
    [readTableFile("control-not-first"), "original 10 0.5; new 10 0.4"],
    [readTableFile("control-last"), "Control 5000 0.03; New checkout 5000 0.038"],
    [readTableFile("variants-as-columns"), "Control 10000 0.03; Treatment 10000 0.0345"],
    [readTableFile("all-row"), totalRowSummary],
    [readTableFile("total-row"), totalRowSummary],
    [readTableFile("preamble"), "Control 1000 0.1; B 1000 0.12"],
    [`${header}\nZebra,10,1\nApple,20,1\nMango,50,1`, "Zebra 10 0.1; Apple 20 0.05; Mango 50 0.02"],
    [`${header}\nOld,100,5\nAverage discount,50,1`, "Old 100 0.05; Average discount 50 0.02"],
    [`${header}\nControl,200,10\nB,100,4\nC,100,6`, "Control 200 0.05; B 100 0.04; C 100 0.06"],
    [`${header}\nEveryone,300,14\nRed,200,10\nBlue,100,4`, "Red 200 0.05; Blue 100 0.04"],
    [`${header}\nA,200,10\nB,100,4\n,300,14\n\nSource: the shop`, "A 200 0.05; B 100 0.04"],
    [
      "Row Labels,Sum of visitors,Sum of conversions\nA,200,10\nB,100,4\nGrand Total,300,14",
      "A 200 0.05; B 100 0.04",
    ],
    [
      `date,${header}\n2024-01-01,A,90,5\n2024-01-02,A,10,1\nTotal,A,100,6\n2024-01-01,B,50,1\nTotal,B,50,1`,
      "A 100 0.06; B 50 0.02",
    ],
    ["variant,converted,not converted\nA,5,95\nB,60,40", "A 100 0.05; B 100 0.6"],
    ['"group" "visitors" "clicks"\n"1" "A" 100 5\n"2" "B" 50 1', "A 100 0.05; B 50 0.02"],
    ["group,False,True,All\nA,95,5,100\nB,40,60,100\nAll,135,65,200", "A 100 0.05; B 100 0.6"],
    [
      "group,count,mean,std,min,25%,50%,max\nA,90.0,3,2,0,1,2,9\nB,80.0,4,2,0,2,3,9",
      "A 90 3; B 80 4",
    ],
    [
      "variant,metric,value\nA,visitors,100\nA,orders,5\nB,visitors,50\nB,orders,1",
      "A 100 0.05; B 50 0.02",
    ],
    [
      "| variant | users | orders |\n|---|---|---|\n| A | 100 | 5 |\n| B | 50 | 1 |",
      "A 100 0.05; B 50 0.02",
    ],
    [`${header}\n,140,6,Grand total\nA,100,5\nB,50,1`, "A 100 0.05; B 50 0.02"],
    ["variant,visitors (thousands),orders\nA,1.5,60\nB,2,40", "A 1500 0.04; B 2000 0.02"],
    [
      `date,${header}\n2024-01-01,A,1e3,50\n2024-01-02,A,1e3,10\n2024-01-01,B,５０,1`,
      "A 2000 0.03; B 50 0.02",
    ],
    [
      "Variation,Is baseline,Visitors,Orders\nGreen,false,100,5\nBlue,true,50,1",
      "Blue 50 0.02; Green 100 0.05",
    ],
    ["user_id,is_control,converted\n1,0,1\n2,1,0\n3,0,0", "1 1 0; 0 2 0.5"],
    ["variant,yes,no\nA,5,95\nB,60,40", "A 100 0.05; B 100 0.6"],
    ["group,COUNT of id,AVERAGE of spent,VARP of spent\nA,90,3,16\nB,80,4,9", "A 90 3; B 80 4"],
    ["variant,converted,count\nA,1,5\nA,0,95\nB,1,60\nB,0,40", "A 100 0.05; B 100 0.6"],
    [
      "date,test_visitors,test_orders,control_visitors,control_orders\n2024-01-01,90,9,80,4\n2024-01-02,10,1,20,1",
      "control 100 0.05; test 100 0.1",
    ],
    ["Treatment,Control\n3,1\n5,2\n7,", "Control 2 1.5; Treatment 3 5"],
    ["Test,Checkout\nOwner,Growth\n\nvariant,converted\nA,1\nB,0\nA,0", "A 2 0.5; B 1 0"],
    ["variant,converted\nA,1\nB,0\nA,0\nTotal,1", "A 2 0.5; B 1 0"],
  ])
    assert.equal(await describeArms(text), expectedSummary, text);
});

test("a table with one row for each visitor is read as outcomes, regardless of its other headings", async () => {
  for (const name of ["cohort-column", "source-target-columns"]) {
    const rows = readTableFile(name).trim().split(/\r?\n/);
    const expectedSummary = ["Control", "Variant B"].map((arm) => {
      const armRows = rows.filter((row) => row.includes(arm));
      return [
        arm,
        armRows.length,
        armRows.filter((row) => row.endsWith(",1")).length / armRows.length,
      ];
    });
    assert.deepEqual(await importArms(readTableFile(name)), expectedSummary);
  }
});

test("an ambiguous table raises a question, and each answer gives its own interpretation", async () => {
  const cumulativeTable = `date,${header}\n2024-01-01,A,100,10\n2024-01-01,B,100,5\n2024-01-02,A,200,15\n2024-01-02,B,200,20`;
  const pivotTable = `${header}\nA,1000,10\n,1000,90\nB,1000,30\n,1000,30`;
  const propensityLog = "action,reward,propensity\nA,1,0.9\nB,0,0.1\nA,0,0.8";
  const longFormatTable =
    "user id,variant,name of kpi,value\n1,A,orders,1\n1,A,views,7\n2,B,orders,0\n2,B,views,9\n3,A,orders,0\n3,A,views,2";
  const twoTestsTable = `experiment,${header}\nCart,Old,100,5\nCart,New,100,7\nHome,Blue,10,1\nHome,Red,10,2`;
  for (const [text, pattern, label, expectedSummary] of [
    [
      readTableFile("two-metrics"),
      /Column 2 \(Metric\)/,
      "Purchase",
      "Original 1000 0.04; Variation 1 1000 0.055",
    ],
    [
      readTableFile("two-metrics"),
      /Metric/,
      "Add them up",
      "Original 2000 0.17; Variation 1 2000 0.1675",
    ],
    [readTableFile("segments"), /Column 4 \(segment\)/, "all", "old 4000 0.05; new 4000 0.06"],
    [readTableFile("comment-preamble"), /"trials"/, "Total users", "A 1000 0.05; B 1010 0.06436"],
    [cumulativeTable, /running totals/, "Running", "A 200 0.075; B 200 0.1"],
    [cumulativeTable, /running totals/, "Separate", "A 300 0.08333; B 300 0.08333"],
    [pivotTable, /2 of 4 rows have gaps/, "Blank names", "A 2000 0.05; B 2000 0.03"],
    [propensityLog, /Column 3 \(propensity\)/, "Arms were assigned", "A 2 0.5; B 1 0"],
    [longFormatTable, /name of kpi/, "orders", "A 2 0.5; B 1 0"],
    [
      "age group,layout,clicked\nteen,grid,1\nadult,grid,0\nteen,list,0",
      /"arm"/,
      "layout",
      "grid 2 0.5; list 1 0",
    ],
    [
      `${header}\nControl,30,5\nPhone,10,2\nLaptop,20,3\nNew,40,9\nPhone,25,4\nLaptop,15,5`,
      /totals of the rows below/,
      "Control",
      "Control 30 0.1667; New 40 0.225",
    ],
    [
      `${header}\nNew control panel,100,7\nCurrent,100,5`,
      /like a control/,
      "Current",
      "Current 100 0.05; New control panel 100 0.07",
    ],
    [`${header}\n(not set),900,90\nA,100,5`, /not set/, "Drop", "A 100 0.05"],
    [
      "user_id,variant,converted\nu1,A,1\nu2,B,0\nu1,A,1",
      /repeats "u1" from row 2/,
      "Count every",
      "A 2 1; B 1 0",
    ],
    [
      `day,${header}\n1,A,9900,990\n1,B,100,11\n2,A,5000,200\n2,B,5000,225`,
      /Simpson/,
      "2",
      "A 5000 0.04; B 5000 0.045",
    ],
    [
      `day,${header}\n1,A,100,9\n2,A,200,13\n3,A,199,13\n4,A,400,20`,
      /running totals/,
      "Running",
      "A 400 0.05",
    ],
    [twoTestsTable, /Column 1 \(experiment\)/, "Cart", "Old 100 0.05; New 100 0.07"],
    [
      `${header},bookings\nA,100,9,2\nB,100,8,4`,
      /"successes"/,
      "bookings",
      "A 100 0.02; B 100 0.04",
    ],
    ["variant,converted,revenue\nA,1,9\nB,0,0\nA,0,0", /"reward"/, "revenue", "A 2 4.5; B 1 0"],
    [
      "variant,Alpha,Beta\nA,5,95\nB,10,90",
      /column 3 \(Beta\)/,
      "Only the f",
      "A 100 0.05; B 100 0.1",
    ],
    [
      "variant,users,rate\nA,100,4.5\nB,100,5.2",
      /percent/,
      "They are perc",
      "A 100 0.045; B 100 0.052",
    ],
    ["variant,users,revenue\nA,100,450\nB,50,260", /deviation/, "Totals", "A 100 4.5; B 50 5.2"],
    [`${header}\nNone,90,5\nAll,100,9`, /"All"/, "It is data", "None 90 0.05556; All 100 0.09"],
    [
      `${header}\nX,10,1\nControl 1,10,2\nControl 2,10,3`,
      /control/,
      "Control 2",
      "Control 2 10 0.3; X 10 0.1; Control 1 10 0.2",
    ],
    [
      `${header},conversion rate\nA,100,20,10%\nB,100,30,15%`,
      /counts give 20\.0%/,
      "Use the stated",
      "A 100 0.1; B 100 0.15",
    ],
    [
      `date,${header}\n2024-01-01,A,100,5\n2024-01-01,A,100,5\n2024-01-01,B,100,7`,
      /duplicate/,
      "Add them up",
      "A 200 0.05; B 100 0.07",
    ],
    ["0,5\n0,25", /decimal marks/, "One column", " - 0.5;  - 0.25"],
  ]) {
    const question = await getQuestion(text);
    assert.match(question.message, pattern, text);
    assert.equal(await describeArms(text, getAnswer(question, label)), expectedSummary, text);
  }
});

test("a text column among numeric columns is not inferred to be a label without other evidence", async () => {
  const { inferredPurpose } = await readLayout(
    "store,size,age,sales\n7,Small,4,33\n5,Small,9,41",
    {},
  );
  assert.equal(inferredPurpose, undefined);
});

test("a metric with an adverse name raises a question, and can be read as lower-is-better", async () => {
  for (const [text, expectedMeans] of [
    ["group,users,churned\ncontrol,100,25\nnew,100,10", [0.75, 0.9]],
    ["group,sessions,bounce rate\ncontrol,100,50%\nnew,100,40%", [0.5, 0.6]],
    ["group,n,avg page load,sd\ncontrol,100,3.2,1\nnew,100,2.8,1", [-3.2, -2.8]],
  ]) {
    const options = getAnswer(await getQuestion(text), "Lower is better");
    assert.deepEqual((await importEnvironment(text, options)).means, expectedMeans);
  }
});

test("a column of frequencies is offered as the count, whatever its heading", async () => {
  const text = "variant,rating,responses\nA,1,3\nA,2,1\nB,1,2\nB,2,6";
  const rewardOptions = { columns: [["reward", "rating"]], purpose: "outcomes" };
  const options = mergeOptions(
    rewardOptions,
    getAnswer(await getQuestion(text, rewardOptions), "responses"),
  );
  assert.equal(await describeArms(text, options), "A 4 1.25; B 8 1.75");
});

test("groups that overlap cannot be added, and a total of disjoint ones is dropped", async () => {
  const overlappingTable = readTableFile("segments");
  const { answers } = await getQuestion(overlappingTable);
  assert.deepEqual(
    answers.map(({ label }) => label),
    ["all", "phone"],
  );
  await assert.rejects(
    importArms(overlappingTable, { sum: ["segment"] }),
    /"all" includes the others/,
  );
  const completeTable = `${overlappingTable.trim()}\nold,3000,180,laptop\nnew,3000,150,laptop`;
  assert.equal(
    await describeArms(completeTable, { sum: ["segment"] }),
    "old 4000 0.05; new 4000 0.06",
  );
});

test("a dropped total is reported", async () => {
  const { table } = await importTable(readTableFile("total-row"));
  assert.deepEqual(table.notes, ["Dropped row 4 (Total), which is a total."]);
});

test("summaries give each arm's variance, and an arm's rows are pooled exactly", async () => {
  assert.deepEqual(await importEnvironment(readTableFile("mean-and-sd")), {
    kind: "gaussian",
    means: [50, 53],
    names: ["Old", "New"],
    trials: [200, 200],
    variance: 256,
  });
  // A is 1, 3 and 6, 8, 10, whose sample variance is 13.3. B's standard deviation is 4.
  const { means, variance, trials } = await importEnvironment(
    "week,group,n,mean,std err\n1,A,2,2,1\n2,A,3,8,1.1547005383792517\n1,B,4,7,2",
    { cumulative: false },
  );
  assert.deepEqual([means, trials, variance[1]], [[5.6, 7], [5, 4], 16]);
  assertNear(variance[0], 13.3, 1e-12);
});

test("values above 1 can be rescaled, and a column of row numbers is not an arm", async () => {
  const costsTable = readTableFile("large-costs");
  const question = await getQuestion(costsTable);
  assert.match(question.message, /column 3 \(cost\) must be between 0 and 1, not 12/);
  const pathsEnvironment = await importEnvironment(costsTable, getAnswer(question, "Rescale"));
  assert.deepEqual(pathsEnvironment.means, [12 / 30, 25 / 30, 1, 5 / 30]);
  const options = { purpose: "losses", rescale: true };
  assert.equal(
    (await importEnvironment("a,b\n-2,6\n0,2", options)).table.join(";"),
    "0,1;0.25,0.5",
  );
  const rewardsEnvironment = await importEnvironment(readTableFile("timestep-column"), {
    purpose: "rewards",
  });
  assert.deepEqual(rewardsEnvironment.names, ["Blue", "Red"]);
  const { actions } = await importEnvironment("x,y\n0,1\n1,1\n2,1", { purpose: "actions" });
  assert.equal(actions.join(";"), "0,1;1,1;2,1");
});

test("NA is a missing value among categories, and a weight with an unknown heading raises a question", async () => {
  assert.match((await getQuestion("label,x,site\na,1,NA\nb,2,north\na,3,south")).message, /"NA"/);
  const edgesTable = "from,to,minutes\na,b,2\nb,c,3";
  const options = mergeOptions({}, getAnswer(await getQuestion(edgesTable), "minutes"));
  assert.equal((await importEnvironment(edgesTable, options)).graph.edges.join(";"), "1,2,2;2,3,3");
});

test("a test's size follows from the table's rates, deviations or outcomes", async () => {
  for (const [tableName, expectedSize] of [
    ["percent-heading", 29_566],
    ["mean-and-sd", 894],
    ["revenue-unequal-variance", 1186],
  ]) {
    const { diagnostics } = engine.check({
      environment: await importEnvironment(readTableFile(tableName)),
      policies: [{ kind: "ab-test", power: 0.8 }],
      horizon: 40_000,
    });
    assert.equal(diagnostics[0].resolved.size, expectedSize, tableName);
  }
});

test("the command line exits 2 with the options that answer a question, and accepts them", () => {
  const runTable = (tableName, ...options) =>
    runCli(["run", getTablePath(tableName), "--workers", "1", "--format", "json", ...options]);
  const getEnvironment = (...args) => JSON.parse(runTable(...args).stdout).experiment.environment;
  const { status, stdout, stderr } = runTable("two-metrics");
  assert.deepEqual([status, stdout], [2, ""]);
  assert.match(
    stderr,
    /--where 'Metric=Add to cart'\n {2}--where Metric=Purchase\n {2}--sum Metric/,
  );
  const whereArgs = ["--where", "metric=purchase", "--where", "1=Checkout"];
  assert.deepEqual(getEnvironment("two-metrics", ...whereArgs).means, [0.04, 0.055]);
  assert.deepEqual(getEnvironment("two-metrics", "--sum", "Metric").means, [0.17, 0.1675]);
  assert.deepEqual(getEnvironment("variants-as-columns", "--transpose").means, [0.03, 0.0345]);
  assert.deepEqual(getEnvironment("summary", "--control", "c", "--delimiter", ",").names, [
    ..."CAB",
  ]);
  assert.match(runTable("control-last").stderr, /The control is "Control"/);
  for (const [options, expectedMessage] of [
    [["--where", "Metric=Refund"], /No row has "Refund" in column 2 \(Metric\), which holds "Add/],
    [["--where", "Metric"], /--where takes COLUMN=VALUE/],
    [["--sum", "Country"], /no column "Country"/],
    [["--sum", "Metric", "--control", "Z"], /No arm is named "Z".*--control Original/s],
    [["--delimiter", "x"], /--delimiter must be comma/],
  ]) {
    const result = runTable("two-metrics", ...options);
    assert.equal(result.status, 2, options.join(" "));
    assert.match(result.stderr, expectedMessage);
  }
});
