// The libraries in vendor/, and the data that src/report writes into the page.

declare const Plot: typeof import("@observablehq/plot");
declare const d3: typeof import("d3");

type Estimate = { mean: number; low: number | null; high: number | null };
type Child = Node | string | null | false;
type Point = [x: number, y: number];
type LegendEntry = { label: string; colour: string; dash?: string };

type Waits = { mean: Estimate | null } & Record<"p50" | "p95" | "p99" | "p999" | "max", number | null>;

interface Served {
  name: string;
  wait: Waits;
  customers: { arrived: number; turned_away: number; abandoned: number };
  turned_away_share: Estimate | null;
  abandoned_share: Estimate | null;
  /** For the whole, pickup and hand-off wait: those of 0, those in each bin, and those beyond. */
  counts: number[][];
}

type Hour = Pick<Served, "wait" | "customers"> & { hour: number };

/** A straight move, which lasts until the UAV's next. Its places are nodes, and after those the replay's `points`. */
type Move = [time: number, uav: number, kind: number, from: number, to: number, fuel: number, customer: number | null];

interface Replay {
  length: number;
  parts: number;
  moves: Move[];
  /** Where flights turn, in metres. */
  points: Point[];
  queues: [time: number, node: number, waiting: number][];
  turned_away: [time: number, node: number][];
}

interface FleetPolicy extends Served {
  reward_rate: Estimate;
  service_rate: Estimate;
  gap: number | null;
  overloaded: boolean;
  handoff_wait_share: Estimate | null;
  wait_causes: Record<string, { share: number }> | null;
  hours?: Hour[];
  uav_time: Record<string, Estimate>;
  notes: string[];
  routes: Served[];
  job_rates: number[];
  node_queues: number[];
  replay: Replay | null;
}

type Pair = { policy: string; baseline: string } & Record<string, any>;

type Verdict = { best: string };

interface Fleet {
  time_unit: "s" | "min" | "h";
  plan: { replications: number; warmup: number; horizon: number };
  optimum: { low: number; high: number } | null;
  policies: FleetPolicy[];
  verdict: Verdict;
  differences: Pair[];
  notes: string[];
  route_count: number;
  bin_width: number;
  nodes: [id: string, kind: string, location: Point | null][];
  sections: [from: number, to: number, escorts: boolean][];
}

type TraceStage = { position: number; action: string; levels: number[] };

interface Pipeline {
  results: {
    replications: number;
    lower_bound: number | null;
    policies: { name: string; cost: Estimate; gap: number | null; rank: number }[];
    verdict: Verdict;
    differences: Pair[];
    notes: string[];
  };
  traces: TraceStage[][];
}

type CurvePoint = { steps: number; reward_rate: number | null };

interface Training {
  method: string;
  time_unit: string;
  check: Record<"reward_rate" | "greedy_reward_rate", Estimate>;
  curve: CurvePoint[];
  weights?: Record<string, number>;
  notes: string[];
}

interface States {
  count: number;
  shown: [name: string, value: number | null, action: string | null, arrow: string | null][];
  rows: (number | null)[][] | null;
}

interface Cell {
  values: Record<string, unknown>;
  policy: string;
  measures?: Record<string, Estimate | null>;
  error: string | null;
}

interface Sweep {
  time_unit: string | null;
  keys: string[];
  goal: { share: number; wait: number } | null;
  sizing: (Pick<Cell, "values" | "policy"> & { uavs: number | null; within_goal: Estimate | null; remark: string })[];
  cells: Cell[];
}

type Page = { view: string; title: string; finding: string; data: any };
type Provenance = Record<"version" | "command" | "file" | "checksum", string> & { scenario: string | null };
