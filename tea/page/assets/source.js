// One function's source beside its instructions. Choosing a row marks its line on both sides.

const MOST_LISTED_INSTRUCTIONS = 2000;
const CONTEXT_LINES = 4;

function sourceLink(label, instruction, title = "") {
  const onclick = () => showSource(instruction);
  return make("a", { href: "#source", title, onclick }, label);
}

// The lines that hold instructions, and those around them. The file's name heads each stretch.
function sourceLines(owner) {
  const lines = [];
  const located = owner.members.filter((member) => member.file);
  for (const [file, members] of groupBy(located, (member) => member.file)) {
    const byLine = groupBy(members, (member) => member.line);
    const numbers = new Set(byLine.keys());
    for (const line of byLine.keys()) {
      for (let near = line - CONTEXT_LINES; near <= line + CONTEXT_LINES; near++) {
        if (file.lines.has(near)) numbers.add(near);
      }
    }
    for (const line of [...numbers].sort((a, b) => a - b)) {
      if (!numbers.has(line - 1)) lines.push({ heading: file.name, ...totalOf([]) });
      lines.push({ file, line, ...totalOf(byLine.get(line) ?? []) });
    }
  }
  return lines;
}

function costColumns(items, stackOfItem) {
  const full = largest(items, (item) => item.cycles)?.cycles;
  return [
    { heading: "Share", kind: "share", cell: (item) => item.cycles && share(item.cycles) },
    { heading: "", kind: "stack", cell: (item) => item.cycles && bar(stackOfItem(item), full) },
  ];
}

// Fills a pane, and returns its rows, each with its `item`.
function fillPane(pane, columns, items) {
  const rows = items.map((item) => Object.assign(tableRow(columns, item), { item }));
  pane.replaceChildren(plainTable(columns, rows));
  return rows;
}

function listLines(owner) {
  const lines = sourceLines(owner);
  byId("source-lines").hidden = lines.length === 0;
  const text = ({ heading, file, line }) =>
    file ? file.lines.get(line) : make("b.faint", heading);
  const columns = [
    ...costColumns(lines, (line) => stackOf(line.members)),
    numberColumn(
      "Energy",
      "number.wide",
      (line) => line.joules,
      (value) => value && joules(value),
    ),
    { heading: "Line", kind: "share.line.faint", cell: ({ line }) => line && String(line) },
    { heading: "Source", kind: "code", cell: text },
  ];
  return fillPane(byId("source-lines"), columns, lines);
}

function listInstructions(owner, chosen) {
  const hottest = [...owner.members].sort((a, b) => b.cycles - a.cycles);
  const kept = new Set([chosen, ...hottest.slice(0, MOST_LISTED_INSTRUCTIONS)]);
  const members = owner.members.filter((member) => kept.has(member));
  const text = (member) => [
    make("span.faint.roomy", `${member.address.slice(2)}  `),
    make("span", { title: member.inlined && `inlined: ${member.inlined}` }, member.text),
  ];
  const columns = [
    ...costColumns(members, (member) => unpack(member.golden)),
    numberColumn("Count", "number.roomy", (member) => member.count, whole),
    { heading: "Each", kind: "share", cell: (member) => ratio(member.cycles, member.count) },
    { heading: "Instruction", kind: "code", cell: text },
  ];
  return fillPane(byId("source-code"), columns, members);
}

function reveal(row) {
  const pane = row?.closest(".pane");
  if (pane) pane.scrollTop = row.offsetTop - pane.clientHeight / 2;
}

function describeSource(owner) {
  const sentences = [`${share(owner.cycles)} of the cycles, in ${owner.object}.`];
  if (owner.members.length > MOST_LISTED_INSTRUCTIONS) {
    sentences.push(`Its ${whole(MOST_LISTED_INSTRUCTIONS)} hottest instructions are listed.`);
  }
  sentences.push(
    owner.members.some((member) => member.file)
      ? "Click a line to find its instructions; “each” is cycles per execution."
      : "It has no source lines; build it with -g, or run with --debug-dir.",
  );
  return sentences.join(" ");
}

function showSource(chosen) {
  const { owner } = chosen;
  byId("source-name").replaceChildren(owner.name);
  byId("source-hint").replaceChildren(describeSource(owner));
  const sides = [listLines(owner), listInstructions(owner, chosen)];

  function mark(target) {
    const matches = (item) =>
      item === target || (target.file && item.file === target.file && item.line === target.line);
    for (const row of sides.flat()) row.classList.toggle("chosen", Boolean(matches(row.item)));
    return sides.map((rows) =>
      largest(
        rows.filter((row) => matches(row.item)),
        (row) => row.item.cycles,
      ),
    );
  }

  sides.forEach((rows, side) => {
    for (const row of rows) row.onclick = () => reveal(mark(row.item)[1 - side]);
  });
  reveal(mark(chosen)[0]);
  reveal(sides[1].find((row) => row.item === chosen));
}

// The page opens on the hottest instruction that has source text, if any has.
function showFirstSource() {
  const readable = instructions.filter(({ file, line }) => file?.lines.has(line));
  const hottest = hottestOf(readable) ?? hottestOf(instructions);
  if (hottest) showSource(hottest);
}

function hottestOf(members) {
  return largest(members, (member) => member.cycles);
}
