// Entry point of dist/regret-lab.js. It defines <regret-lab> and the RegretLab global. If its
// script tag has `data-page`, it also renders the whole site.

import * as api from "../api/browser.ts";
import { defineElement } from "../embed/element.ts";
import { startSite } from "./site.tsx";

const scriptElement = document.currentScript as HTMLScriptElement | null;
const container = document.getElementById("regret-lab");

Object.assign(globalThis, { RegretLab: api });
defineElement(scriptElement?.src ? new URL("index.html", scriptElement.src).href : undefined);
if (scriptElement?.hasAttribute("data-page") && container) startSite(container);
