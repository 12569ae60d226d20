// Renders the page that the URL selects.

import { render } from "preact";
import { getErrorMessage } from "../../engine/util/errors.ts";
import { getBrowserStore } from "../../state/browser-store.ts";
import { Lab } from "../../state/lab.ts";
import { createInitialSnapshot } from "../../state/lab-snapshot.ts";
import { lazy } from "../../ui/lazy.tsx";
import { adoptStyles } from "../../ui/styles.ts";
import { loadPanels } from "../embed/lazy-panels.ts";
import { getSharedEngine } from "../embed/shared-engine.ts";
import { AddressBar } from "./address-bar.ts";
import { showFigurePage } from "./figure-page.tsx";
import { getCurrentEntry, persistEntryAcrossReload, writeEntry } from "./history-entry.ts";
import { LabPage } from "./LabPage.tsx";
import { getEmbeddedContent, parseRoute } from "./route.ts";
import { trackScrollPosition } from "./scroll.ts";
import { starterExperiment, starterOptions } from "./starter-experiment.ts";

const LessonsPage = lazy(async () => (await import("../lessons/LessonsPage.tsx")).LessonsPage);

export function startSite(container: HTMLElement): void {
  // The lab persists across routes, so that visiting the lessons loses no state.
  let workspace: { lab: Lab; addressBar: AddressBar } | undefined;
  /** Key of the stored snapshot that the lessons' Lab link returns to. */
  let labKey: string | undefined;
  let disposers: (() => void)[] = [];
  let navigationCount = 0;
  persistEntryAcrossReload();

  async function showLab(snapshotKey: string | undefined, isCurrent: () => boolean): Promise<void> {
    const engine = await getSharedEngine(true);
    if (!isCurrent()) return;
    if (!workspace) {
      const lab = new Lab(engine);
      workspace = { lab, addressBar: new AddressBar(lab) };
    }
    await workspace.addressBar.restoreSnapshot(snapshotKey);
    if (isCurrent())
      render(<LabPage lab={workspace.lab} hasLessons={!getEmbeddedContent()} />, container);
    // Preload the panels during the first runs. If loading fails, their placeholders show the
    // error.
    loadPanels().catch(() => {});
  }

  async function getLabSnapshot() {
    const engine = await getSharedEngine();
    const snapshot =
      workspace?.lab.current.peek() ?? (await getBrowserStore().load(labKey ?? "", engine));
    return {
      snapshot: snapshot ?? createInitialSnapshot(engine.check(starterExperiment), starterOptions),
      isDefault: !snapshot,
    };
  }

  function renderRoute(): void {
    const navigationId = ++navigationCount;
    const { hash } = location;
    const route = parseRoute(hash);
    const entryKey = getCurrentEntry()?.key;
    const continuesLab = hash.length <= 1 || workspace?.addressBar.isShowing(hash);
    labKey = entryKey ?? workspace?.addressBar.currentKey ?? labKey;
    for (const dispose of disposers.splice(0)) dispose();
    workspace?.addressBar.detachEntry();
    writeEntry(route.page === "lab" ? {} : { key: labKey });
    if (route.page === "lab") {
      // A sweep and its points share one scroll position.
      if (!container.querySelector(".workbench")) scrollTo(0, 0);
      showLab(
        entryKey || continuesLab ? labKey : undefined,
        () => navigationId === navigationCount,
      ).catch((error) => render(<StartupError error={error} />, container));
      return;
    }
    workspace?.lab.runner.setHidden(true);
    if (route.page === "figure") {
      disposers = [showFigurePage(container)];
    } else {
      const entryId = getCurrentEntry()?.id ?? "";
      render(
        <LessonsPage route={{ ...route, entryId }} getLabSnapshot={getLabSnapshot} />,
        container,
      );
      disposers = [trackScrollPosition(container, entryId)];
    }
  }

  // A course's site opens on its lessons.
  const courseTitle = document.querySelector<HTMLMetaElement>(
    'meta[name="regret-lab-course"]',
  )?.content;
  if (courseTitle && !location.href.includes("#") && !getCurrentEntry()) writeEntry({}, "#lessons");
  addEventListener("popstate", renderRoute);
  renderRoute();
  adoptStyles(document);
}

function StartupError({ error }: { error: unknown }) {
  return (
    <div class="lab page" data-state="error">
      <p class="card failure" role="alert">
        Regret Lab could not start: {getErrorMessage(error)}. It needs Chrome 109, Firefox 121,
        Safari 17 or later.
      </p>
    </div>
  );
}
