// `npm run bench [-- SECTION [FILTER]]`. Run it on an idle machine.

import { cpus } from "node:os";
import { benchBrowsers } from "./browsers.ts";
import { benchCells, benchCustomCode } from "./cells.ts";
import { benchCorners } from "./corners.ts";
import { benchData } from "./data.ts";
import { benchEmbeds } from "./embeds.ts";
import { benchFigures } from "./figures.ts";
import { benchGrids } from "./grids.ts";
import { benchGrowth } from "./growth.ts";
import { benchHomework } from "./homework.ts";
import { benchHorizons } from "./horizons.ts";
import { benchBaselines, benchIdentification } from "./identification.ts";
import { benchPage } from "./page.ts";
import { benchPauses } from "./pauses.ts";
import { benchSaddlePoint, benchSlopes, benchStructured } from "./structured.ts";
import { benchStudies } from "./studies.ts";
import { benchViews } from "./views.ts";
import { benchWidth } from "./width.ts";
import { benchSharing, benchWorkers } from "./workers.ts";

const sections = {
  cells: benchCells,
  horizons: benchHorizons,
  browsers: benchBrowsers,
  width: benchWidth,
  corners: benchCorners,
  pauses: benchPauses,
  growth: benchGrowth,
  grids: benchGrids,
  "custom-code": benchCustomCode,
  homework: benchHomework,
  workers: benchWorkers,
  sharing: benchSharing,
  page: benchPage,
  figures: benchFigures,
  views: benchViews,
  embeds: benchEmbeds,
  data: benchData,
  studies: benchStudies,
  structured: benchStructured,
  "saddle-point": benchSaddlePoint,
  slopes: benchSlopes,
  identification: benchIdentification,
  baselines: benchBaselines,
};

const [selectedSection, filter] = process.argv.slice(2);
if (selectedSection && !(selectedSection in sections))
  throw new Error(`Choose from ${Object.keys(sections).join(", ")}`);

console.log(`${cpus()[0]?.model}, ${cpus().length} cores, Node ${process.version}`);
for (const [sectionName, runSection] of Object.entries(sections)) {
  if (selectedSection && selectedSection !== sectionName) continue;
  console.log(`\n## ${sectionName}\n`);
  await runSection(filter);
}
