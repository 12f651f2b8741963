// About the width of a label's character, in pixels, and the share of a chart's width that labels may take.
const CHARACTER = 6.5, LABEL_SHARE = 0.46;

// A chart is drawn when it first has a width, and again whenever that changes.
function drawCharts() {
  const drawn = new Map();
  const observer = new ResizeObserver((entries) => {
    for (const { target, contentRect } of entries) {
      const chart = drawn.get(target);
      const width = Math.floor(contentRect.width);
      if (width === 0 || width === chart.width) continue;
      chart.width = width;
      chart.done = chart.done.then((earlier) => {
        earlier?.finalize();
        return draw(target, chart.spec, width);
      });
    }
  });
  for (const plot of document.querySelectorAll(".plot")) {
    drawn.set(plot, { spec: JSON.parse(plot.textContent), done: Promise.resolve() });
    observer.observe(plot);
  }
}

async function draw(plot, original, width) {
  const spec = { ...structuredClone(original), title: undefined, width, autosize: { type: "fit-x", contains: "padding" } };
  spec.config.legend.direction = width < 420 ? "vertical" : "horizontal";
  spec.config.axisY = { labelLimit: width };
  // Cut labels can read the same, so those too long to stand beside their bars go above them.
  if (spec.data.values.some((row) => row.label?.length * CHARACTER > LABEL_SHARE * width)) {
    spec.height *= 1.6;
    spec.encoding.y.scale.paddingInner = 0.68;
    spec.encoding.y.scale.paddingOuter = 0.6;
    spec.config.axisY = { labelLimit: width - 20, labelAlign: "left", labelPadding: -2, labelOffset: -13, zindex: 1 };
  }
  // With `ast`, Vega interprets its expressions, so the page needs no eval.
  const embedded = await vegaEmbed(plot, spec, { renderer: "svg", actions: false, ast: true, tooltip: () => {} });
  for (const type of ["pointermove", "click"]) embedded.view.addEventListener(type, showTooltip);
  return embedded;
}

// Vega's own tooltip follows only a pointer that hovers, which a finger does not.
const tooltip = document.body.appendChild(h("dl.tooltip", { role: "tooltip", hidden: true }));

function showTooltip(event, item) {
  tooltip.hidden = !item?.tooltip;
  if (tooltip.hidden) return;
  fill(tooltip, Object.entries(item.tooltip).map(([name, value]) => [h("dt", name), h("dd", String(value))]));
  const gap = 14, { offsetWidth, offsetHeight } = tooltip;
  const room = document.documentElement.clientWidth - offsetWidth;
  tooltip.style.left = `${Math.max(Math.min(event.clientX - offsetWidth / 2, room), 0)}px`;
  tooltip.style.top = `${Math.max(event.clientY - offsetHeight - gap, 0)}px`;
}

addEventListener("scroll", () => (tooltip.hidden = true));
addEventListener("pointerover", (event) => event.target.closest(".plot") || (tooltip.hidden = true));
drawCharts();
