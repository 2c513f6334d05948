// Numbers, elements and bars. Text enters the page only as text nodes and properties.

const wholeNumbers = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const briefNumbers = new Intl.NumberFormat("en-US", {
  notation: "compact",
  maximumSignificantDigits: 3,
});

const byId = (id) => document.getElementById(id);
const whole = (value) => wholeNumbers.format(value);
const counted = (value, noun) => `${whole(value)} ${noun}${Math.round(value) === 1 ? "" : "s"}`;
const percent = (fraction) => `${(100 * fraction).toFixed(1)}%`;
const share = (cycles) => percent(cycles / (summary.cycles || 1));
const ratio = (amount, per) => (per ? (amount / per).toFixed(2) : "");

function withUnit(value, unit) {
  const prefixes = ["", "m", "µ", "n", "p", "f"];
  let steps = 0;
  for (; value > 0 && value < 0.9995 && steps < prefixes.length - 1; steps++) value *= 1000;
  return `${value < 999.5 ? value.toPrecision(3) : whole(value)} ${prefixes[steps]}${unit}`;
}

const joules = (value) => withUnit(value, "J");
const watts = (value) => withUnit(value, "W");

// make("td.code", {title: "..."}, child, ...). The properties may be left out.
function make(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  if (children[0]?.constructor === Object) Object.assign(element, children.shift());
  element.append(...children.flat().filter((child) => child));
  return element;
}

function swatch(background) {
  return make("span.swatch", { style: `background: ${background}` });
}

function paint({ cause, second }) {
  if (cause === second) return cause.colour;
  return `linear-gradient(${cause.colour} 65%, ${second.colour} 65%)`;
}

// `describe` gives the tip's content for the pointer's event.
function addTip(element, describe) {
  const tip = byId("tip");
  element.onpointermove = (event) => {
    tip.replaceChildren(...describe(event));
    tip.hidden = false;
    const left = Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 20);
    const fitsBelow = event.clientY + 20 + tip.offsetHeight < innerHeight;
    tip.style.left = `${Math.max(4, left)}px`;
    tip.style.top = `${event.clientY + (fitsBelow ? 20 : -10 - tip.offsetHeight)}px`;
  };
  element.onpointerleave = () => (tip.hidden = true);
}

function describeStack(stack) {
  const total = sum(stack.values());
  const parts = [...stack].sort((a, b) => b[1] - a[1]).slice(0, 6);
  return parts.map(([signature, cycles]) =>
    make(
      "div",
      swatch(paint(signature)),
      ` ${signature.name} `,
      make("span.faint", `${percent(cycles / total)}, ${counted(cycles, "cycle")}`),
    ),
  );
}

// A bar that fills its parent when the stack has `fullCycles`.
function plainBar(stack, fullCycles) {
  const total = sum(stack.values());
  const parts = [...stack].sort((a, b) => a[0].order - b[0].order);
  const segments = parts.map(([signature, cycles]) =>
    make("i", { style: `flex-grow: ${(1000 * cycles) / total}; background: ${paint(signature)}` }),
  );
  const label = parts.map(([{ name }, cycles]) => `${name} ${share(cycles)}`).join(", ");
  const style = `width: ${Math.min(100, (100 * total) / (fullCycles || 1))}%`;
  return make("div.bar", { style, role: "img", ariaLabel: label }, segments);
}

function bar(stack, fullCycles) {
  const holder = make("div", plainBar(stack, fullCycles));
  if (stack.size) addTip(holder, () => describeStack(stack));
  return holder;
}
