// Where the nodes lie, and the map of service and waiting.

/** Nodes are named on a map of at most this many. */
const MOST_NODES_NAMED = 60;

/** The scenario's coordinates, or else a layout that keeps neighbours near. @param {Fleet} fleet @returns {Point[]} */
function locate({ nodes, sections }) {
  const given = nodes.flatMap(([, , location]) => (location ? [location] : []));
  if (given.length === nodes.length && given.some(([x, y]) => x !== given[0][0] || y !== given[0][1])) return given;

  /** @type {number[][]} */
  const neighbours = nodes.map(() => []);
  for (const [from, to] of sections) {
    neighbours[from].push(to);
    neighbours[to].push(from);
  }
  const hopsFrom = (/** @type {number} */ start) => {
    const hops = new Map([[start, 0]]);
    for (const [node, count] of hops) neighbours[node].forEach((next) => hops.has(next) || hops.set(next, count + 1));
    return nodes.map((_, node) => hops.get(node) ?? 0);
  };
  // Distances from four far corners give a rough shape with no folds, which the forces then smooth.
  const west = hopsFrom(d3.maxIndex(hopsFrom(sections[0][0])));
  const east = hopsFrom(d3.maxIndex(west));
  const south = hopsFrom(d3.maxIndex(nodes, (_, node) => Math.min(west[node], east[node])));
  const north = hopsFrom(
    d3.maxIndex(nodes, (_, node) => Math.min(west[node], east[node], south[node]) + south[node] / 2),
  );
  const points = nodes.map((_, node) => ({
    x: 20 * (west[node] - east[node]) + 8 * Math.cos(2.4 * node),
    y: 20 * (south[node] - north[node]) + 8 * Math.sin(2.4 * node),
  }));
  d3.forceSimulation(points)
    .force("link", d3.forceLink(sections.map(([source, target]) => ({ source, target }))).distance(40))
    .force("charge", d3.forceManyBody().strength(-120).distanceMax(250))
    .stop()
    .tick(Math.min(300, Math.floor(40_000 / nodes.length)));
  return points.map(({ x, y }) => [x, y]);
}

/** The points in pixels, to one scale, with north up. @param {Point[]} points @param {number} width @param {number} mostHeight */
function fit(points, width, mostHeight) {
  const margin = 34;
  const [[west = 0, east = 0], [south = 0, north = 0]] = [0, 1].map((axis) =>
    d3.extent(points, (point) => point[axis]),
  );
  const scale = Math.min((width - 2 * margin) / (east - west), (mostHeight - 2 * margin) / (north - south));
  const left = (width - scale * (east - west)) / 2;
  const pixels = points.map(
    ([x, y]) => /** @type {Point} */ ([left + scale * (x - west), margin + scale * (north - y)]),
  );
  return { pixels, height: Math.ceil(2 * margin + scale * (north - south)) };
}

/** A size for symbols that suits the sections' length, from 2 to 9 pixels. @param {Fleet} fleet @param {Point[]} pixels */
function symbolSize({ sections }, pixels) {
  const length = d3.median(sections, ([from, to]) =>
    Math.hypot(pixels[from][0] - pixels[to][0], pixels[from][1] - pixels[to][1]),
  );
  return Math.max(2, Math.min(9, (length ?? 0) / 5));
}

/** Sections, stations and names, with `middle` between them. @param {Fleet} fleet @param {Point[]} pixels @param {number} width @param {number} height @param {import("@observablehq/plot").Markish[]} middle */
function drawNetwork(fleet, pixels, width, height, middle = []) {
  const size = symbolSize(fleet, pixels);
  const nodes = fleet.nodes.map(([id, kind], node) => ({ id, kind, x: pixels[node][0], y: pixels[node][1] }));
  const streets = fleet.sections.flatMap(([from, to]) => [pixels[from], pixels[to], [NaN, NaN]]);
  const stations = nodes.filter(({ kind }) => kind === "rss");
  const halo = { fill: COLOUR.ink, stroke: "white", strokeWidth: 3 };
  return Plot.plot({
    width,
    height,
    margin: 0,
    style: FONT,
    x: { type: "identity", axis: null },
    y: { type: "identity", axis: null },
    r: { type: "identity" },
    marks: [
      Plot.line(streets, { stroke: "#d3d9df", strokeWidth: 1 }),
      ...middle,
      Plot.dot(stations, { x: "x", y: "y", symbol: "square", r: size, fill: "white", stroke: COLOUR.ink, title: "id" }),
      Plot.text(nodes.length <= MOST_NODES_NAMED && size > 8 ? nodes : [], {
        x: "x",
        y: "y",
        text: ({ id }) => shortened(id, 14),
        dy: nodes.length > 20 ? -10 : -26,
        fontSize: 10,
        ...halo,
      }),
    ],
  });
}

/** @param {Fleet} fleet @param {Point[]} points @param {FleetPolicy} policy */
function serviceMap(fleet, points, policy) {
  const most = (/** @type {(policy: FleetPolicy) => number[]} */ list) =>
    d3.max(fleet.policies, (each) => d3.max(list(each))) || 1;
  const [busiest, longest] = [most((each) => each.job_rates), most((each) => each.node_queues)];
  const eJobs = fleet.sections
    .filter(([, , escorts]) => escorts)
    .flatMap(([from, to]) => [
      [from, to],
      [to, from],
    ]);
  const name = (/** @type {number} */ node) => fleet.nodes[node][0];
  const draw = (/** @type {number} */ width) => {
    const { pixels, height } = fit(points, width, Math.min(760, 240 + 50 * Math.sqrt(points.length)));
    const size = symbolSize(fleet, pixels);
    const lanes = eJobs.flatMap(([from, to], job) => {
      const rate = policy.job_rates[job];
      const [[x1, y1], [x2, y2]] = [pixels[from], pixels[to]];
      const thickness = Math.max(0.4, (size * rate) / busiest);
      const shift = (thickness / 2 + 0.4) / (Math.hypot(x2 - x1, y2 - y1) || 1);
      const [dx, dy] = [(y1 - y2) * shift, (x2 - x1) * shift];
      const title = `${name(from)} → ${name(to)}: ${figure(rate)} per ${fleet.time_unit}`;
      return rate > 0 ? [{ x1: x1 + dx, y1: y1 + dy, x2: x2 + dx, y2: y2 + dy, thickness, title }] : [];
    });
    const queues = policy.node_queues.flatMap((waiting, node) => {
      const [[x, y], r] = [pixels[node], 2.4 * size * Math.sqrt(waiting / longest)];
      return r > 0.5 ? [{ x, y, r, title: `${name(node)}: ${figure(waiting)} waiting` }] : [];
    });
    return drawNetwork(fleet, pixels, width, height, [
      Plot.link(lanes, {
        x1: "x1",
        y1: "y1",
        x2: "x2",
        y2: "y2",
        strokeWidth: "thickness",
        stroke: COLOUR.blue,
        title: "title",
      }),
      Plot.dot(queues, {
        x: "x",
        y: "y",
        r: "r",
        fill: COLOUR.orange,
        fillOpacity: 0.85,
        stroke: "white",
        strokeWidth: 0.7,
        title: "title",
      }),
    ]);
  };
  return picture(`Escorts and waiting under ${policy.name}`, draw, [
    { label: `Escorts, up to ${figure(busiest)} per ${fleet.time_unit}`, colour: COLOUR.blue, dash: "none" },
    { label: `People waiting, up to ${figure(longest)} on average`, colour: COLOUR.orange },
  ]);
}
