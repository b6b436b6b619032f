// Reads the report's data, and lays out the page.

/** @type {Record<string, (data: any) => Child[]>} */
const VIEWS = {
  fleet: fleetView,
  pipeline: pipelineView,
  training: trainingView,
  iterations: iterationsView,
  values: valuesView,
  sweep: sweepView,
  text: (text) => [element("pre", { tabIndex: 0 }, text)],
};

/** @param {Provenance} provenance @param {number | undefined} seed */
function provenanceSection({ version, command, file, checksum, scenario }, seed) {
  const save =
    scenario != null &&
    element(
      "button",
      { onclick: () => download("scenario.json", "application/json", scenario) },
      "Save the scenario as it was run",
    );
  const facts = [
    ["Command", command],
    ["Scenario", `${file} (CRC-32 ${checksum})`],
    ["Seed", seed?.toString()],
    ["Version", `skyrelay ${version}`],
  ];
  const entries = facts.flatMap(([term, fact]) =>
    fact ? [element("dt", {}, term ?? null), element("dd", {}, fact)] : [],
  );
  return section("How this was made", element("dl", {}, ...entries), save);
}

{
  // A seed can have more digits than a number here holds.
  const keepSeeds = (
    /** @type {string} */ key,
    /** @type {unknown} */ value,
    /** @type {{source?: string}} */ context = {},
  ) => (key === "seed" && context.source) || value;
  /** @type {[Page, Provenance]} */
  const [{ view, title, finding, data }, provenance] = JSON.parse(
    document.getElementById("report")?.textContent ?? "",
    keepSeeds,
  );
  document.title = `${title} – skyrelay`;
  const header = element(
    "header",
    {},
    element("h1", {}, title),
    finding !== "" && element("p", { id: "finding" }, finding),
  );
  document
    .querySelector("main")
    ?.append(element("div", {}, header, ...VIEWS[view](data), provenanceSection(provenance, data.seed)));
}
