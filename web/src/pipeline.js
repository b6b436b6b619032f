// The page of a pipeline comparison.

/** @param {Pipeline} pipeline @returns {Child[]} */
function pipelineView({ results, traces }) {
  const { policies, lower_bound: bound } = results;
  const looks = policies.map(({ name }, index) => series(name, index));
  const costs = policies.map(({ cost }, index) => ({ ...looks[index], estimate: cost }));
  const columns = bound == null ? 2 : 3;
  const names = policies.map(({ name }) => name);
  const [best, worst] = [names.indexOf(results.verdict.best), d3.maxIndex(policies, ({ rank }) => rank)];
  const pickers = [picker("Left", names, best), picker("Right", names, worst)].slice(0, policies.length);
  const draw = (/** @type {number[]} */ chosen) => {
    const stages = d3.max(chosen, (index) => traces[index].length) ?? 0;
    const top = d3.max(traces.flat(), ({ levels }) => d3.max(levels)) || 1;
    return [sideBySide(...chosen.map((index) => episode(names[index], traces[index], stages, Math.ceil(top))))];
  };
  return [
    section(
      "What each policy costs",
      aside(
        `Expected discounted cost, with 95% intervals over ${figure(results.replications, 0)} episodes.${bound == null ? "" : " No policy can cost less than the lower bound."}`,
      ),
      intervalChart(
        "Discounted cost",
        "Cost; left is better",
        costs,
        bound == null ? null : { label: "Lower bound", value: bound },
      ),
      table(
        "costs",
        ["Policy", "Discounted cost", "Above the bound"].slice(0, columns),
        policies.map(({ name, cost, gap }) => [name, interval(cost), percent(gap, 2)].slice(0, columns)),
      ),
      noteList(results.notes),
    ),
    pairedDifferences(looks, results.differences, [["cost", "Difference in cost", "Cost; left is better"]]),
    section(
      "One episode",
      aside("Shading is the level of damage that the robot expects in each segment. Every policy has the same luck."),
      chosenBy(pickers, draw),
    ),
  ];
}

/** @param {string} name @param {TraceStage[]} trace @param {number} stages @param {number} top */
function episode(name, trace, stages, top) {
  const shade = d3.scaleSequential([0, top], (share) => d3.interpolateOranges(0.85 * share));
  const path = trace.map((stage, time) => ({ ...stage, time }));
  const segments = trace[0].levels.length;
  const legend = [
    { label: "Robot", colour: COLOUR.ink, dash: "none" },
    { label: "Repair", colour: COLOUR.blue },
    ...[0, top / 2, top].map((level) => ({ label: `Level ${level}`, colour: shade(level) })),
  ];
  const belief = {
    width: trace.length,
    height: segments,
    x1: -0.5,
    x2: trace.length - 0.5,
    y1: -0.5,
    y2: segments - 0.5,
    imageRendering: "pixelated",
  };
  const options = (/** @type {number} */ width) => ({
    height: 340,
    x: { ...across("Stage", width), domain: [-0.5, stages - 0.5], tickFormat: "d" },
    y: { label: "Segment", labelArrow: /** @type {const} */ (false), ticks: Math.min(segments, 8), tickFormat: "d" },
    color: { type: /** @type {const} */ ("identity") },
    marks: [
      Plot.raster(
        d3.range(segments).flatMap((segment) => trace.map(({ levels }) => shade(levels[segment]))),
        belief,
      ),
      Plot.line(path, { x: "time", y: "position", stroke: COLOUR.ink }),
      Plot.dot(
        path.filter(({ action }) => action === "fix"),
        {
          x: "time",
          y: "position",
          fill: COLOUR.blue,
          stroke: "white",
          strokeWidth: 0.7,
          r: stages > 150 ? 2 : 4,
          symbol: "square",
        },
      ),
    ],
  });
  return chart(name, options, legend);
}
