import type { ComponentChildren } from "preact";
import { TitleContext } from "../charts/components/ChartMenu.tsx";
import { LabContext, SiteContext } from "../state/context.ts";
import type { Lab } from "../state/lab.ts";

/** Provides the lab to the panels inside it. */
export function LabScope({
  lab,
  site,
  children,
}: {
  lab: Lab;
  site?: string;
  children: ComponentChildren;
}) {
  return (
    <LabContext.Provider value={lab}>
      <TitleContext.Provider value={lab.validated.value?.experiment.title}>
        <SiteContext.Provider value={site}>{children}</SiteContext.Provider>
      </TitleContext.Provider>
    </LabContext.Provider>
  );
}
