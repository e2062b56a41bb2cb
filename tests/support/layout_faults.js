// Sideways scrolling, clipped text and controls too small for a finger.
() => {
  const width = document.documentElement.clientWidth;
  const faults = document.documentElement.scrollWidth > width ? ["the page scrolls sideways"] : [];
  for (const element of document.body.querySelectorAll("*")) {
    if (!element.checkVisibility() || element.closest(".visually-hidden, .skip, svg")) continue;
    const box = element.getBoundingClientRect();
    const name = `${element.tagName}.${element.className} ${element.textContent.trim().slice(0, 30)}`;
    if (box.width && (box.left < -0.5 || box.right > width + 0.5)) faults.push(`outside: ${name}`);

    if (element.matches("a, button, summary, select, textarea, input")) {
      const targets = [element, ...(element.matches("[type=checkbox], [type=radio]") ? element.labels : [])];
      const fits = (target) => Math.min(target.offsetWidth, target.offsetHeight) >= 44;
      if (!targets.some(fits)) faults.push(`under 44 px: ${name}`);
    }
    if (element.matches("input, textarea")) continue;
    const style = getComputedStyle(element);
    const spills = element.clientWidth && element.scrollWidth > element.clientWidth + 1;
    if (spills) faults.push(`too wide: ${name}`);
    const hides = ["hidden", "clip"].includes(style.overflowY);
    if (hides && element.scrollHeight > element.clientHeight + 1) faults.push(`cut off: ${name}`);
  }
  return faults;
}
