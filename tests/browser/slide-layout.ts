/**
 * Runs in the page. Returns a message for each element that is off screen, overflows its box, or
 * has a font size below `minFontSize`.
 */
export function findLayoutErrors({ minFontSize }) {
  const tolerancePx = 2;
  const roots = [document, document.querySelector(".slide figure > div")?.shadowRoot];
  const elements = roots
    .flatMap((root) => [...(root?.querySelectorAll(".lab *") ?? [])])
    .filter((element) => element.checkVisibility() && !element.closest(".unseen, .settled"));
  const layoutErrors = new Set();
  for (const element of elements) {
    const className = element.closest("[class]").getAttribute("class");
    const box = element.getBoundingClientRect();
    const style = getComputedStyle(element);
    const text = [...element.childNodes]
      .map((node) => (node.nodeType === Node.TEXT_NODE ? node.data : ""))
      .join("")
      .trim();
    const hasText = text !== "" || element.matches("select, input[type=text]");
    // A formula's subscripts are smaller by convention.
    const isBelowMinFontSize =
      Number.parseFloat(style.fontSize) < minFontSize && !element.closest("math *");
    if (hasText && isBelowMinFontSize)
      layoutErrors.add(`"${className}" has a font size of ${style.fontSize}`);
    // The code editor may scroll, since code can be any length.
    if (element.closest(".cm-editor")) continue;
    const isOffScreen =
      box.right > innerWidth + tolerancePx || box.bottom > innerHeight + tolerancePx;
    const overflowHeight = element.scrollHeight - element.clientHeight;
    const isContainer =
      /auto|scroll/.test(style.overflowY) || element.matches(".watch-column, .card, .chart");
    if (
      isContainer &&
      overflowHeight > (element.matches(".chart") ? 6 : tolerancePx) &&
      !element.matches("textarea")
    )
      layoutErrors.add(`"${className}" is ${overflowHeight} px too short for its content`);
    else if (
      element.matches(".watch-column, .card, .editor") &&
      element.scrollWidth > element.clientWidth + 12
    )
      layoutErrors.add(`"${className}" is too narrow for its content`);
    else if (hasText && isOffScreen && !element.closest(".editor, .pinned"))
      layoutErrors.add(`"${className}" is off the screen`);
    if (element.matches(".watch .chart") && box.height < 5 * minFontSize)
      layoutErrors.add(`a chart is only ${Math.round(box.height)} px high`);
  }
  return [...layoutErrors];
}
