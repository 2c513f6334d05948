// Tables. A column is {heading, kind, cell(item), key(item)}: `kind` holds its CSS classes, and
// `key`, if there is one, makes it sortable.

function tableRow(columns, item) {
  return make(
    "tr",
    columns.map(({ kind, cell }) => make(`td.${kind}`, cell(item))),
  );
}

function plainTable(columns, rows) {
  const headings = columns.map(({ heading, kind }) =>
    make(`th.${kind.replace("code", "text")}`, heading),
  );
  return make("table", make("thead", make("tr", headings)), make("tbody", rows));
}

// Puts a sortable table in a section, filtered by the section's search box. It draws only the
// first rows, so its cost does not grow with the profile.
function addLongTable(section, { columns, items, sortBy, searchText }) {
  const FIRST_ROWS = 12;
  const MORE_ROWS = 100;
  const search = section.querySelector("input");
  const table = plainTable(columns, []);
  const headings = [...table.tHead.rows[0].cells];
  const more = make("button.more");
  const nothing = make("p.hint", "Nothing matches.");
  let shown = FIRST_ROWS;
  let sorted = null;
  let descending = true;

  function draw() {
    const words = search.value
      .toLowerCase()
      .split(/\s+/)
      .filter((word) => word);
    const matches =
      words.length === 0
        ? items
        : items.filter((item) => {
            const text = searchText(item).toLowerCase();
            return words.every((word) => text.includes(word));
          });
    const rows = matches.slice(0, shown).map((item) => tableRow(columns, item));
    table.tBodies[0].replaceChildren(...rows);
    more.textContent = `Show more (${whole(matches.length - shown)} left)`;
    more.hidden = matches.length <= shown;
    nothing.hidden = matches.length > 0;
  }

  function sort(column) {
    descending = column === sorted ? !descending : /number|share/.test(column.kind);
    sorted = column;
    const sign = descending ? -1 : 1;
    items = [...items].sort((a, b) => {
      const left = column.key(a);
      const right = column.key(b);
      return sign * ((left > right) - (left < right));
    });
    for (const heading of headings) heading.removeAttribute("aria-sort");
    const order = descending ? "descending" : "ascending";
    headings[columns.indexOf(column)].setAttribute("aria-sort", order);
    draw();
  }

  columns.forEach((column, i) => {
    const button = make("button", { onclick: () => sort(column) }, column.heading);
    if (column.key) headings[i].replaceChildren(button);
  });
  search.oninput = () => {
    shown = FIRST_ROWS;
    draw();
  };
  more.onclick = () => {
    shown += MORE_ROWS;
    draw();
  };
  section.append(table, nothing, more);
  sort(columns.find((column) => column.heading === sortBy));
}

// Columns that several tables have.
function numberColumn(heading, kind, key, format) {
  return { heading, kind, key, cell: (item) => format(key(item)) };
}

function shareColumn(heading, key, kind = "share") {
  return numberColumn(heading, kind, key, share);
}

function extraColumns() {
  const contention = shareColumn("Others", (item) => item.contention, "share.wide");
  const energy = numberColumn("Energy", "number.wide", (item) => item.joules, joules);
  return summary.contention_cycles > 0 ? [energy, contention] : [energy];
}
