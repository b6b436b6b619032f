// Two policies side by side on the same customers.

/** By a move's kind: escorting, flying empty, refuelling, idle. Each has a shape as well as a colour. */
const ACTIVITIES = [
  { key: "escorting", label: "Escorting", colour: COLOUR.blue, mark: "●", shape: d3.symbolCircle },
  { key: "flying", label: "Flying empty", colour: COLOUR.sky, mark: "▲", shape: d3.symbolTriangle },
  { key: "refuelling", label: "Refuelling", colour: COLOUR.vermilion, mark: "✚", shape: d3.symbolCross },
  { key: "idle", label: "Idle", colour: COLOUR.grey, mark: "◆", shape: d3.symbolDiamond2 },
];
/** How long the whole replay takes at each speed. */
const REPLAY_SECONDS = { Slow: 360, Normal: 120, Fast: 30 };
/** The share of the replay for which a hand-off stays marked. */
const FLASH = 0.012;

/** A replay's state at any time. @param {Replay} replay */
function timeline(replay) {
  const byUav = d3
    .sort(
      d3.groups(replay.moves, (move) => move[1]),
      ([uav]) => uav,
    )
    .map(([, moves]) => moves);
  const byNode = d3.groups(replay.queues, (change) => change[1]);
  // An escort is a UAV's unbroken run with one customer, and its first move stands for it.
  const escorts = d3.sort(
    byUav.flatMap((moves) => moves.filter((move, index) => move[6] != null && move[6] !== moves[index - 1]?.[6])),
    ([start]) => start,
  );
  const handoffs = d3
    .groups(escorts, (move) => move[6])
    .flatMap(([, legs]) =>
      d3
        .pairs(legs)
        .filter(([a, b]) => a[1] !== b[1])
        .map(([, move]) => move),
    );
  const passed = d3.bisector((/** @type {unknown[]} */ entry) => Number(entry[0])).right;
  return (/** @type {number} */ time) => ({
    uavs: byUav.map((moves) => {
      const index = Math.max(0, passed(moves, time) - 1);
      const [start, uav, kind, from, to, fuel] = moves[index];
      const done = Math.max(0, Math.min(1, (time - start) / ((moves[index + 1]?.[0] ?? 1.02 * replay.parts) - start)));
      return { uav, kind, from, to, done, fuel: d3.interpolate(moves[index - 1]?.[5] ?? fuel, fuel)(done) };
    }),
    queues: byNode
      .map(([node, changes]) => ({ node, waiting: changes[passed(changes, time) - 1]?.[2] ?? 0 }))
      .filter(({ waiting }) => waiting > 0),
    handoffs: handoffs.filter(([start]) => start <= time),
    escorts: escorts.filter(([start]) => start >= 0 && start <= time).length,
    turnedAway: passed(replay.turned_away, time),
  });
}

/** One policy's map. `show` moves it to a time. @param {Fleet} fleet @param {Point[]} points @param {FleetPolicy} policy */
function replayPane(fleet, points, policy) {
  const replay = /** @type {Replay} */ (policy.replay);
  const [stateAt, counts] = [timeline(replay), element("p", { className: "counts" })];
  // The other policies' turns come last, only so that every pane has the same scale.
  const places = points.concat(replay.points, ...fleet.policies.map((each) => each.replay?.points ?? []));
  let shownTime = 0;
  let paint = () => {};
  const draw = (/** @type {number} */ width) => {
    const { pixels, height } = fit(places, width, 520);
    const size = Math.max(3.2, symbolSize(fleet, pixels) * 0.85);
    const svg = drawNetwork(fleet, pixels, width, height);
    const [rings, queues, uavs] = ["rings", "queues", "uavs"].map((name) =>
      d3.select(svg).append("g").attr("class", name),
    );
    const shapes = ACTIVITIES.map(({ shape }) => d3.symbol(shape, 3 * size * size)());
    const place = (/** @type {number} */ node) => `translate(${pixels[node]})`;
    paint = () => {
      const time = (shownTime / replay.length) * replay.parts;
      const state = stateAt(time);
      rings
        .selectAll("circle")
        .data(state.handoffs.filter(([start]) => time - start < FLASH * replay.parts))
        .join("circle")
        .attr("transform", (move) => place(move[3]))
        .attr("r", 2.6 * size)
        .attr("fill", "none")
        .attr("stroke", COLOUR.ink)
        .attr("stroke-width", 1.5);
      const waiting = queues
        .selectAll("g")
        .data(state.queues)
        .join((enter) => {
          const group = enter.append("g");
          group.append("circle").attr("fill", COLOUR.orange);
          group.append("text").attr("dy", "0.35em").attr("font-size", 10).attr("fill", COLOUR.ink);
          return group;
        });
      waiting
        .attr("transform", ({ node }) => place(node))
        .select("circle")
        .attr("r", (queue) => size * Math.min(4, 1.1 * Math.sqrt(queue.waiting)));
      waiting.select("text").text((queue) => (size * Math.sqrt(queue.waiting) > 5 ? queue.waiting : ""));
      const fleetMarks = uavs
        .selectAll("g")
        .data(state.uavs)
        .join((enter) => {
          const group = enter.append("g");
          group.append("path").attr("stroke", "white").attr("stroke-width", 0.7);
          for (const fill of ["#c5ccd3", COLOUR.ink])
            group
              .append("rect")
              .attr("x", -size * 1.2)
              .attr("y", size * 1.3)
              .attr("height", size / 2.5)
              .attr("width", size * 2.4)
              .attr("fill", fill);
          return group;
        });
      // Each UAV keeps to its own side of a node, so that several there can be seen.
      fleetMarks.attr("transform", ({ uav, from, to, done }) => {
        const [x, y] = d3.interpolateArray(pixels[from], pixels[to])(done);
        return `translate(${x + 1.4 * size * Math.cos(2.4 * uav)},${y + 1.4 * size * Math.sin(2.4 * uav)})`;
      });
      fleetMarks
        .select("path")
        .attr("d", ({ kind }) => shapes[kind])
        .attr("fill", ({ kind }) => ACTIVITIES[kind].colour);
      fleetMarks.select("rect:last-child").attr("width", ({ fuel }) => (size * 2.4 * fuel) / 100);
      const now = d3.sum(state.queues, (queue) => queue.waiting);
      counts.textContent =
        time > replay.parts * 1.001
          ? "The recording of this policy has ended."
          : `${now} waiting now. So far: ${counted(state.escorts, "escort")}, ${counted(state.handoffs.length, "hand-off")}, ${state.turnedAway} turned away.`;
    };
    paint();
    return svg;
  };
  const show = (/** @type {number} */ time) => {
    shownTime = time;
    paint();
  };
  return { pane: element("div", {}, picture(policy.name, draw), counts), show };
}

/** @param {Fleet} fleet @param {Point[]} points @param {number} best */
function replaySection(fleet, points, best) {
  const { policies, time_unit: unit } = fleet;
  const length = d3.max(policies, ({ replay }) => replay?.length);
  if (!length) return null;
  const names = policies.map(({ name }) => name);
  const last = policies.length - 1;
  const pickers = [picker("Left", names, best), picker("Right", names, best === last ? 0 : last)].slice(
    0,
    policies.length,
  );
  const slider = element("input", {
    type: "range",
    id: "time",
    min: 0,
    max: length,
    step: "any",
    value: 0,
    ariaLabel: "Time",
  });
  const [clock, speed] = [element("output"), picker("Speed", Object.keys(REPLAY_SECONDS), 1)];
  /** @type {ReturnType<typeof replayPane>[]} */
  let panes = [];
  const show = () => {
    clock.textContent = `${figure(slider.valueAsNumber, decimals(length, 4))} ${unit}`;
    panes.forEach((pane) => pane.show(slider.valueAsNumber));
  };
  slider.addEventListener("input", show);

  /** @type {import("d3").Timer | null} */
  let timer = null;
  const toggle = () => {
    timer?.stop();
    if (!timer && slider.valueAsNumber >= 0.9999 * length) slider.valueAsNumber = 0;
    let before = 0;
    timer = timer
      ? null
      : d3.timer((elapsed) => {
          slider.valueAsNumber +=
            (length * (elapsed - before)) / 1000 / Object.values(REPLAY_SECONDS)[speed.select.selectedIndex];
          before = elapsed;
          show();
          if (slider.valueAsNumber >= 0.9999 * length) toggle();
        });
    play.textContent = timer ? "Pause" : "Play";
  };
  const play = element("button", { id: "play", onclick: toggle }, "Play");
  const mark = (/** @type {string} */ sign, /** @type {string} */ color, /** @type {string} */ label) =>
    element("span", {}, element("b", { style: `color: ${color}` }, `${sign} `), label);
  const key = [
    ...ACTIVITIES.map((activity) => mark(activity.mark, activity.colour, activity.label)),
    mark("▬", COLOUR.ink, "Fuel"),
    mark("●", COLOUR.orange, "People waiting"),
    mark("○", COLOUR.ink, "Hand-off"),
    mark("□", COLOUR.ink, "Station"),
  ];
  const draw = (/** @type {number[]} */ chosen) => {
    panes = chosen.map((index) => replayPane(fleet, points, policies[index]));
    show();
    return [sideBySide(...panes.map(({ pane }) => pane))];
  };
  return section(
    "Replay",
    aside(
      "The same customers arrive under each policy. This is one short stretch after the warm-up, so its counts prove nothing.",
    ),
    element("div", { className: "controls player" }, play, slider, clock, speed.field),
    chosenBy(pickers, draw),
    element("p", { className: "key" }, ...key),
  );
}
