import manifest from "../../../package.json" with { type: "json" };
import { catalogue } from "../../engine/catalogue/lookup.ts";
import { defaultAddress } from "../../engine/link/public-address.ts";
import { purposes } from "../../families/registry.ts";
import { maxWorkers } from "./commands.ts";

export const version: string = manifest.version;

function formatKindList(entries: { kind: string }[]): string {
  const kindListText = [...new Set(entries.map(({ kind }) => kind))].join(", ");
  return kindListText.replace(/(.{1,76})(?: |$)/g, "  $1\n").trimEnd();
}

export const helpText = `Regret Lab ${version}: run bandit experiments, with the same numbers as the page.

Usage:
  regret-lab run FILE|LINK [--workers N] [--format table|json|csv]
                           [--measures regret|totals|all] [--reference POLICY]
                           [--policy FILE]... [--python EXECUTABLE]
  regret-lab mark ASSIGNMENT DIRECTORY|ZIP [--gradebook EXPORT.csv [--column NAME]]
                  [--format csv|gradescope] [--python EXECUTABLE] [--workers N]
  regret-lab link FILE [--base URL]
  regret-lab plot FILE|LINK --out figure.svg|.pdf|.tex|.csv [--size 8.5x6cm]
  regret-lab site DIR [--base URL] [--lessons DIR]
  regret-lab check FILE|LESSON|DIR
  regret-lab run|link TABLE [--as KIND]
  regret-lab run|link FILE --data TABLE [--as KIND]

Commands:
  run    Run an experiment and print its regret. FILE may be - for standard input.
  mark   Check each student's .py, .ipynb, .js or .zip, and print a CSV of marks.
  link   Print a link that opens the experiment or assignment in the page.
  plot   Draw the chart that the page would show, for a paper or a slide.
  site   Write the lab, as a static site, into a directory.
  check  Test an experiment, or lessons: their formulas, experiments and claims.

Options:
  --workers N   Threads, from 1 to ${maxWorkers} (default: one a core). Never changes the results.
  --format F    table (the default) has final values; json and csv have whole curves.
  --measures M  totals (the default), regret alone, or all: also rates, plays and quantiles.
  --reference P Also report paired differences from this policy: a label, or a number from 0.
  --policy FILE Add a policy from a .py or .js file. It runs in a sandbox.
  --python EXE  Run those .py files in your own Python, with NumPy and no sandbox.
  --base URL    The lab's public address, for links (default: ${defaultAddress}).
  --lessons D   Publish this directory's lessons (.md), glossary and images, and the
                assignments (.json) that a lesson links to or course.md lists.
  --help, --version

Marking, of a directory or an export from Canvas, Moodle, Blackboard or Gradescope:
  --gradebook F Print this exported gradebook with the marks filled in, scaled to its points.
  --column C    The gradebook's column (default: the one with the assignment's title).
  --format F    csv (the default), or gradescope: an autograder's results.json for one student.
  --python EXE  Run Python in this interpreter, confined by bubblewrap where it is installed.

Figures:
  --size S      Such as 8.5x6cm or 3.3x2.4in; or column (the default), page or slide.
  --type PT     The size of its text, in points.
  --heading H   on or off (default: on only for a slide's width).
  --palette P   light (the default), dark, or print, which survives greyscale.
  --view L      Changes to the file's view: chart=box,logX=true.

Your own data, as CSV or .xlsx:
  --as KIND     What it holds (default: found from the table):
                ${Object.keys(purposes).join(", ")}.
  --data TABLE  It makes the environment; FILE gives the policies and the rest.
  --control A   The arm that a test compares the others with (default: found by its name).
  --better B    higher or lower (default: higher; a heading such as churn asks).
  --transpose   The table's columns are its arms (default: found from the table).

An ambiguous table exits 2, and lists which of these options answer it:
  --where C=V   Keep the rows with this value in this column. It may be repeated.
  --sum C       This column's groups are disjoint, so an arm's rows are added up.
  --columns L   Which column is which, by heading or number: label=Species,ignore=1.
  --cumulative  yes or no: whether the counts are running totals.
  --totals T    drop or keep the rows that may be totals.
  --percent P   yes or no: whether plain numbers are percentages.
  --rescale     Map losses, rewards or path costs to [0, 1].
  --missing M   Rows with gaps: drop them, or count blanks as zero.
  --fill-down   A blank name repeats the one above it.
  --decimal M   The decimal mark, . or ,
  --delimiter D comma, semicolon, tab, bar or space.
  --header N    The row of headings, or 0 for none.
  --sheet NAME  Of a workbook; or '*' to make each sheet an arm.
  --hidden H    drop or keep a workbook's hidden rows and columns.

An experiment file:
  { "format": 1,
    "environment": { "kind": "bernoulli", "means": [0.5, 0.4] },
    "policies": [ { "kind": "thompson" }, { "kind": "ucb", "delta": 0.001 } ],
    "horizon": 1000, "runs": 1000, "seed": 1 }

Environments:
${formatKindList(catalogue.environments)}
Policies:
${formatKindList(catalogue.policies)}

Exit status: 0 on success, 1 if a run fails, 2 for a bad document, table, link or option.`;
