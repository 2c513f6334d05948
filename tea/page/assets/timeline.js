// Stacks over time, a group of tracks for each core.

function svgElement(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

// `layers` are {colour, height(moment)}, with heights from 0 to 1, the hindmost first.
function track(moments, layers, kind) {
  const last = moments.at(-1);
  const end = last.start + last.cycles;
  const svg = svgElement("svg", {
    class: kind,
    viewBox: "0 0 1000 100",
    preserveAspectRatio: "none",
  });
  for (const { colour, height } of layers) {
    const steps = moments.map(
      (moment) => `V${100 - 100 * height(moment)}H${(1000 * (moment.start + moment.cycles)) / end}`,
    );
    svg.append(svgElement("path", { fill: colour, d: `M0 100${steps.join("")}V100Z` }));
  }
  addTip(svg, (event) => {
    const box = svg.getBoundingClientRect();
    const cycle = (end * (event.clientX - box.left)) / box.width;
    const moment = moments.find(({ start, cycles }) => cycle < start + cycles) ?? last;
    const rates = `IPC ${moment.ipc.toFixed(2)}, ${watts(moment.power)}`;
    const title = `From cycle ${whole(moment.start)}: ${rates}`;
    return [make("b", title), ...describeStack(moment.stack)];
  });
  return svg;
}

function stackTrack(moments) {
  const layers = causesInOrder.map(({ colour }, position) => {
    const below = causesInOrder.slice(0, position + 1);
    const height = ({ stack, cycles }) =>
      sum(below.map((cause) => cyclesCaused(stack, cause))) / cycles;
    return { colour, height };
  });
  return track(moments, layers.reverse(), "track");
}

function rateTrack(moments, name, rate, format) {
  const peak = rate(largest(moments, rate));
  const layer = { colour: "var(--faint)", height: (moment) => rate(moment) / (peak || 1) };
  return [
    make("h3", `${name} `, make("span.faint", `up to ${format(peak)}`)),
    track(moments, [layer], "track low"),
  ];
}

function showTimeline() {
  const all = readRows("timeline").map(([core, start, executed, power, packed]) => {
    const cycles = cyclesIn(packed) || 1;
    return { core, start, cycles, power, ipc: executed / cycles, stack: unpack(packed) };
  });
  for (const [core, moments] of groupBy(all, (moment) => moment.core)) {
    const end = moments.at(-1).start + moments.at(-1).cycles;
    const ticks = [0, 1, 2, 3, 4].map((quarter) => briefNumbers.format((end * quarter) / 4));
    ticks[0] = "cycle 0";
    byId("timeline").append(
      make("h3", summary.cores > 1 ? `All that ran on core ${core}` : "Share of the cycles"),
      stackTrack(moments),
      make(
        "div.ticks",
        ticks.map((tick) => make("span", tick)),
      ),
      ...rateTrack(
        moments,
        "IPC",
        (moment) => moment.ipc,
        (ipc) => ipc.toFixed(2),
      ),
      ...rateTrack(moments, "Power", (moment) => moment.power, watts),
    );
  }
}

// The folded region arrives already drawn.
function showFold() {
  const drawn = byId("folded").content;
  byId("fold").hidden = byId("fold-link").hidden = drawn.childElementCount === 0;
  byId("fold").append(drawn);
}
