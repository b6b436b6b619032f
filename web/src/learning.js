// The pages of training, and of a grid's or an MDP's values.

/** @param {CurvePoint[]} curve @param {string} axis @param {{label: string, value: number}[]} marks */
function learningCurve(curve, axis, marks = []) {
  return section(
    "Learning curve",
    aside("What was earned while learning. Each point is a short, noisy stretch, and includes the cost of exploring."),
    chart(axis, (width) => ({
      x: { ...across("Steps", width), tickFormat: "~s" },
      y: { label: null, grid: true, nice: true },
      marks: [
        Plot.ruleY(marks, { y: "value", strokeDasharray: "4 3" }),
        Plot.text(marks, {
          y: "value",
          text: "label",
          frameAnchor: "right",
          dy: 12,
          fill: COLOUR.ink,
          stroke: "white",
        }),
        Plot.line(curve, { x: "steps", y: "reward_rate", stroke: COLOUR.blue, strokeWidth: 2, marker: "circle" }),
      ],
    })),
  );
}

/** @param {Training} training @returns {Child[]} */
function trainingView({ method, time_unit: unit, check, curve, weights, notes }) {
  const rows = [check.reward_rate, check.greedy_reward_rate].map((estimate, index) => ({
    ...series([method, "greedy"][index], index),
    estimate,
  }));
  return [
    section(
      "The check against greedy",
      intervalChart("Reward rate on fresh customers", `Reward per ${unit}`, rows),
      table(
        "check",
        ["Policy", `Reward per ${unit}`],
        rows.map(({ label, estimate }) => [label, interval(estimate)]),
      ),
      noteList(notes),
    ),
    learningCurve(curve, `Reward per ${unit}`, [{ label: "greedy", value: check.greedy_reward_rate.mean }]),
    weights
      ? section(
          "Weights",
          table(
            "weights",
            ["Feature", "Weight"],
            Object.entries(weights).map(([name, weight]) => [name, figure(weight, 2)]),
          ),
        )
      : null,
  ];
}

/** @param {{iterations: {cost: Estimate, saving: Estimate, kept: boolean}[]}} training @returns {Child[]} */
function iterationsView({ iterations }) {
  const rows = iterations.map(({ saving, kept }, index) => ({
    label: `Iteration ${index + 1}${kept ? " (kept)" : ""}`,
    colour: COLOUR.blue,
    estimate: saving,
  }));
  return [
    section(
      "Learning curve",
      intervalChart("Saving on greedy", "Discounted cost saved; right is better", rows),
      table(
        "iterations",
        ["Network", "Cost", "Saving on greedy"],
        iterations.map(({ cost, saving }, index) => [rows[index].label, interval(cost), interval(saving)]),
      ),
    ),
  ];
}

/** @param {{states: States, curve?: CurvePoint[]}} data @returns {Child[]} */
function valuesView({ states, curve }) {
  const listed = states.shown.slice(0, 200);
  const list = table(
    "values",
    ["State", "Action", "Value"],
    listed.map(([name, value, action]) => [name, action ?? "–", figure(value, decimals(value ?? 0, 5))]),
    2,
  );
  const cut =
    listed.length < states.count &&
    aside(`These are the first ${listed.length} of ${figure(states.count, 0)} states. values.csv has all.`);
  return [
    section("Values and actions", states.rows && gridPicture(states, states.rows), cut, list),
    curve ? learningCurve(curve, "Reward per step") : null,
  ];
}

/** @param {States} states @param {(number | null)[][]} rows */
function gridPicture({ shown }, rows) {
  const [least = 0, most = 0] = d3.extent(shown, ([, value]) => value ?? undefined);
  const shade = d3.scaleSequential([least, most], (share) => d3.interpolateBlues(0.05 + 0.85 * share));
  const cells = rows.flatMap((row, y) =>
    row.map((state, x) => ({
      x,
      y,
      isWall: state == null,
      value: state == null ? null : shown[state][1],
      arrow: state == null ? null : shown[state][3],
    })),
  );
  const [columns, wall] = [rows[0].length, "#52606d"];
  const options = (/** @type {number} */ width) => {
    const side = Math.min(110, width / columns, 700 / rows.length);
    const ink = (/** @type {(typeof cells)[0]} */ { value }) =>
      value != null && d3.hcl(shade(value)).l < 58 ? "white" : "black";
    const [showsArrows, showsValues] = [side >= 11, side >= 42];
    const fills = cells.map(({ isWall, value }) => (isWall ? wall : value == null ? "white" : shade(value)));
    return {
      width: side * columns,
      height: side * rows.length,
      marginLeft: 0,
      marginRight: 0,
      marginTop: 0,
      marginBottom: 0,
      x: { axis: null },
      y: { axis: null, reverse: true },
      color: { type: /** @type {const} */ ("identity") },
      marks: [
        Plot.raster(fills, {
          width: columns,
          height: rows.length,
          x1: -0.5,
          x2: columns - 0.5,
          y1: -0.5,
          y2: rows.length - 0.5,
          imageRendering: "pixelated",
        }),
        Plot.text(showsArrows ? cells : [], {
          x: "x",
          y: "y",
          text: "arrow",
          fill: ink,
          fontSize: Math.min(26, side * (showsValues ? 0.36 : 0.8)),
          dy: showsValues ? -side / 8 : 0,
        }),
        Plot.text(showsValues ? cells.filter(({ isWall }) => !isWall) : [], {
          x: "x",
          y: "y",
          text: ({ value }) => figure(value, decimals(Math.max(-least, most), 4)),
          fill: ink,
          dy: side / 4,
          fontSize: Math.min(14, side / 4.4),
        }),
      ],
    };
  };
  const legend = [least, (least + most) / 2, most].map((value) => ({ label: figure(value), colour: shade(value) }));
  return chart("Each cell's value and move", options, [...legend, { label: "Wall", colour: wall }]);
}
