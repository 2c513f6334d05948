// The totals, the diagnosis, the contended lines and the counters.

function showTotals() {
  const { accuracy, cycles, instructions: executed } = summary;
  const about = summary.estimated ? "≈ " : "";
  const totals = [
    ["Cycles", about + whole(cycles)],
    ["Instructions", about + whole(executed)],
    ["IPC", ratio(executed, cycles) || "0"],
    ["Lost to memory", share(summary.memory_stall_cycles)],
    summary.cores > 1 && ["Lost to other cores", share(summary.contention_cycles)],
    [`Energy (${watts(summary.power_watts)})`, about + joules(summary.energy_joules)],
    [`TEA's error (noise ${percent(accuracy.noise)})`, percent(accuracy.error.tea.instruction)],
  ];
  const notes = [...summary.notes, summary.warning].filter((note) => note);
  byId("command").append(summary.command);
  byId("notes").append(...notes.map((note) => make("p.note", note)));
  byId("totals").append(
    ...totals
      .filter((total) => total)
      .map(([name, value]) => make("div", make("dt", name), make("dd", value))),
  );
}

function showRunStack() {
  const stack = stackOf(instructions);
  const cyclesMet = ({ name }) => cyclesWhere(stack, (each) => each.name.split("+").includes(name));
  const items = causesInOrder
    .filter((cause) => cyclesMet(cause) > 0)
    .map((cause) =>
      make(
        "li",
        swatch(cause.colour),
        make("b", cause.name),
        make("span.share", share(cyclesMet(cause))),
        make("span.faint", cause.meaning),
      ),
    );
  byId("run-stack").append(bar(stack, summary.cycles));
  byId("legend").append(...items);
}

function showDiagnosis() {
  const cards = summary.diagnosis.map((finding) => {
    const instruction = findInstruction(finding);
    const signature = signatures.find(({ name }) => name === finding.events);
    const place = instruction ? sourceLink(finding.place, instruction) : finding.place;
    return make(
      "article",
      make("h3", make("b", percent(finding.share)), " ", place),
      finding.evidence && make("code", { title: finding.evidence }, finding.evidence),
      make("p", signature && [swatch(paint(signature)), ` ${signature.name}. `], finding.cause),
      make("p", make("b", "Try: "), finding.cure),
    );
  });
  if (cards.length === 0) cards.push(make("article", "No one cause in one function stands out."));
  byId("diagnosis").append(...cards);
}

function showConflicts() {
  const MOST_SHOWN = 8;
  const link = (row) => {
    const instruction = findInstruction(row);
    return instruction ? sourceLink(row.place, instruction) : row.place;
  };
  const columns = [
    shareColumn("Share", (row) => row.cycles),
    numberColumn("Misses", "number.roomy", (row) => row.misses, whole),
    numberColumn("Thread", "share", (row) => row.thread, String),
    { heading: "Instruction", kind: "code", cell: (row) => row.text },
    { heading: "Where", kind: "text", cell: link },
  ];
  for (const line of summary.contended_lines.slice(0, MOST_SHOWN)) {
    if (line.cycles < 0.001 * summary.cycles) break;
    const rows = line.instructions.slice(0, MOST_SHOWN).map((row) => tableRow(columns, row));
    const name = line.symbol ? `${line.symbol} at ${line.line}` : line.line;
    byId("conflicts").append(
      make("h3", `${name}: ${share(line.cycles)}`),
      plainTable(columns, rows),
    );
    byId("conflicts").hidden = false;
  }
}

function valueList(heading, values, format) {
  const columns = [
    { heading, kind: "text", cell: ([name]) => name },
    { heading: "", kind: "number", cell: ([, value]) => format(value) },
  ];
  const rows = Object.entries(values).map((entry) => tableRow(columns, entry));
  return make("div", { style: "margin-top: 14px" }, plainTable(columns, rows));
}

function showCounters() {
  const { accuracy } = summary;
  const machine = { teasim: summary.version, core: summary.preset, cores: summary.cores };
  byId("lists").append(
    make(
      "div",
      valueList("The commit stage's state", summary.states, share),
      valueList("Cycles with no commit, lost to", summary.lost_cycles, share),
      summary.cores > 1 && valueList("Caused by other cores", summary.contention, share),
      valueList("Top-down level 1", summary.topdown, percent),
      valueList(`Error from ${counted(accuracy.samples, "sample")}`, accuracy.error, (error) =>
        percent(error.instruction),
      ),
      valueList("Energy", summary.energy, joules),
      make("p.hint", summary.energy_caveat),
    ),
    valueList("Counters", summary.counters, whole),
    valueList("Machine", { ...machine, ...summary.settings }, String),
  );
}
