// The page of a fleet comparison.

/** @param {Fleet} fleet @returns {Child[]} */
function fleetView(fleet) {
  const { policies, optimum, plan, time_unit: unit } = fleet;
  const looks = policies.map(({ name }, index) => series(name, index));
  const best = policies.findIndex(({ name }) => name === fleet.verdict.best);
  const points = locate(fleet);
  const rates = (/** @type {"reward_rate" | "service_rate"} */ key) =>
    policies.map((policy, index) => ({ ...looks[index], estimate: policy[key] }));
  const rows = policies.map((policy) => [
    policy.name,
    interval(policy.reward_rate),
    interval(policy.service_rate),
    percent(policy.gap, 2),
  ]);
  const notes = [...policies.flatMap(({ name, notes }) => notes.map((note) => `${name}: ${note}`)), ...fleet.notes];
  const run = `${figure(plan.replications, 0)} × ${d3.format(",")(plan.horizon)} ${unit}, each after a warm-up of ${d3.format(",")(plan.warmup)}`;
  const columns = optimum ? 4 : 3;
  return [
    section(
      "What each policy earns",
      aside(
        `An E-job is one section escorted. Reward is what E-jobs earn, less any cost of waiting. Bars and ± are 95% intervals over ${run}.`,
      ),
      sideBySide(
        intervalChart(
          "Reward rate",
          `Reward per ${unit}`,
          rates("reward_rate"),
          optimum && { label: "Optimum", value: (optimum.low + optimum.high) / 2 },
        ),
        intervalChart("Service rate", `E-jobs per ${unit}`, rates("service_rate")),
      ),
      table(
        "rates",
        ["Policy", `Reward per ${unit}`, `E-jobs per ${unit}`, "Gap to optimum"].slice(0, columns),
        rows.map((row) => row.slice(0, columns)),
      ),
      noteList(notes),
    ),
    pairedDifferences(looks, fleet.differences, [
      ["reward_rate", "Difference in reward rate", `Reward per ${unit}; right is better`],
      ["wait", "Difference in mean wait", `Wait, ${unit}; left is better`],
    ]),
    waitsSection(fleet, looks),
    hoursSection(fleet, looks),
    causesSection(policies),
    section(
      "Where it happens",
      aside(
        "A line's width is an E-job's service rate, drawn on the right of its direction. A circle's area is the people waiting. Squares are stations.",
      ),
      chosenBy(
        [
          picker(
            "Policy",
            policies.map(({ name }) => name),
            best,
          ),
        ],
        ([chosen]) => [serviceMap(fleet, points, policies[chosen])],
      ),
      uavTime(policies),
    ),
    replaySection(fleet, points, best),
  ];
}

/** @param {FleetPolicy[]} policies */
function uavTime(policies) {
  const rare = [
    { key: "queueing", label: "Queueing for a charger", colour: COLOUR.orange },
    { key: "hovering", label: "Hovering", colour: COLOUR.purple },
  ].filter(({ key }) => policies.some((policy) => policy.uav_time[key].mean > 0));
  const rows = policies.map(({ name, uav_time: shares }) => ({
    name,
    share: (/** @type {string} */ key) => shares[key].mean,
  }));
  const kinds = [...ACTIVITIES.slice(0, -1), ...rare, ...ACTIVITIES.slice(-1)];
  return shareChart("How UAVs spend their time", "Share of the fleet's time", rows, kinds);
}
