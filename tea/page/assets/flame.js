// The flame graph, drawn from the root down.

const FRAME_PITCH = 26;
const NARROWEST_FRAME = 0.003; // of the width

function readFrames() {
  const frames = [];
  for (const [parent, owner, name, brief, packed] of readRows("frames")) {
    const frame = {
      parent: frames[parent],
      owner: functions[owner],
      brief: brief || name,
      cycles: cyclesIn(packed),
      children: [],
      name,
      packed,
    };
    frame.parent?.children.push(frame);
    frames.push(frame);
  }
  for (const frame of frames) frame.children.sort((a, b) => b.cycles - a.cycles);
  return frames;
}

function frameButton(frame, depth, left, width) {
  const stack = unpack(frame.packed);
  const { colour } = largest(causes, (cause) => cyclesCaused(stack, cause));
  const style = `top: ${depth * FRAME_PITCH}px; left: ${100 * left}%; width: ${100 * width}%;
    background: ${colour}55`;
  const button = make(
    "button",
    { style, ariaLabel: frame.name, onclick: () => showFlame(frame) },
    width > 0.02 && frame.brief,
    plainBar(stack, frame.cycles),
  );
  addTip(button, () => [
    make("b", `${frame.name}: ${share(frame.cycles)}`),
    ...describeStack(stack),
  ]);
  return button;
}

// Draws `focus` at full width, below its callers.
function showFlame(focus) {
  const callers = [];
  for (let frame = focus.parent; frame; frame = frame.parent) callers.unshift(frame);
  const buttons = callers.map((frame, depth) => frameButton(frame, depth, 0, 1));
  const pending = [{ frame: focus, depth: callers.length, left: 0, width: 1 }];
  for (const { frame, depth, left, width } of pending) {
    buttons.push(frameButton(frame, depth, left, width));
    let next = left;
    for (const child of frame.children) {
      const childWidth = child.cycles / focus.cycles;
      if (childWidth < NARROWEST_FRAME) break;
      pending.push({ frame: child, depth: depth + 1, left: next, width: childWidth });
      next += childWidth;
    }
  }
  byId("frames").replaceChildren(make("div", buttons));
  byId("frames").style.height = `${(pending.at(-1).depth + 1) * FRAME_PITCH}px`;

  const hottest = hottestOf(focus.owner?.members ?? []);
  const caption = hottest ? [sourceLink(focus.name, hottest), `: ${share(focus.cycles)}`] : [];
  byId("frame-caption").replaceChildren(...caption);
}
