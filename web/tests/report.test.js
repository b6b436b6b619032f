// Every kind of page, driven in a real browser.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { drawn, launch, report, repository, scratch } from "./browser.js";

const browser = await launch();
after(() => browser.close());

const open = (line, width) => report(browser, line.split(" "), width);
const rows = (page, id) =>
  page.$$eval(`#${id} tbody tr`, (rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent)));

/** The figures in a cell are these, to the digits that it shows. */
function assertShows(cell, ...expected) {
  const figures = cell
    .replaceAll(",", "")
    .replaceAll("−", "-")
    .match(/-?[\d.]+/g);
  assert.equal(figures.length, expected.length, cell);
  figures.forEach((figure, index) => {
    const rounding = 0.5001 * 10 ** -(figure.split(".")[1]?.length ?? 0);
    assert.ok(Math.abs(figure - expected[index]) <= rounding, `${cell} is not ${expected}`);
  });
}

const assertEstimate = (cell, { mean, low, high }) => assertShows(cell, mean, (high - low) / 2);
const COMPARE = "compare scenarios/star.json --policy mdp --policy greedy --horizon 5000";

test("a comparison shows the numbers of its JSON", async () => {
  const { page, problems, results } = await open(COMPARE);
  const [rates, waits] = [await rows(page, "rates"), await rows(page, "waits")];
  results.policies.forEach((policy, index) => {
    assert.equal(rates[index][0], policy.name);
    assertEstimate(rates[index][1], policy.reward_rate);
    assertEstimate(rates[index][2], policy.service_rate);
    assertShows(rates[index][3], 100 * policy.gap);
    assertEstimate(waits[index][1], policy.wait.mean);
    ["p50", "p95", "p99", "max"].forEach((key, column) => assertShows(waits[index][2 + column], policy.wait[key]));
  });
  for (const [name, mean] of await rows(page, "routes")) {
    assertEstimate(mean, results.policies[0].routes.find((route) => route.name === name).wait.mean);
  }
  const finding = await page.textContent("#finding");
  assert.match(finding, /^mdp is best.*95% confidence.*gap to the optimum/);
  assertEstimate(finding.match(/ahead of greedy by (.*?) \(/)[1], results.differences[0].reward_rate);
  assert.deepEqual(await page.locator("dd").first().allTextContents(), [`skyrelay ${COMPARE}`]);
  assert.deepEqual(problems, []);
});

test("the replay plays, pauses and can be scrubbed", async () => {
  const { page, problems } = await open(COMPARE);
  const places = () => page.$$eval(".uavs g", (uavs) => uavs.map((uav) => uav.getAttribute("transform")).join());
  const atFirst = await places();
  await page.click("#play");
  await page.waitForFunction(
    (first) => [...document.querySelectorAll(".uavs g")].map((uav) => uav.getAttribute("transform")).join() !== first,
    atFirst,
  );
  await page.click("#play");
  const paused = await page.inputValue("#time");
  await page.waitForTimeout(100);
  assert.equal(await page.inputValue("#time"), paused);
  await page.locator("#time").press("End");
  for (const counts of await page.locator(".counts").allTextContents())
    assert.match(counts, /So far: [1-9]\d+ escorts/);
  await page.locator("#time").press("Home");
  assert.equal(await places(), atFirst);
  assert.deepEqual(problems, []);
});

test("the replay counts a walk of several sections as one escort", async () => {
  const { page, problems } = await open(COMPARE);
  const shown = await page.evaluate(`{
    const moves = [[0, 0, 1, 0, 1, 90, null], [1, 0, 0, 1, 2, 80, 7], [2, 0, 0, 2, 3, 70, 7], [3, 0, 0, 3, 2, 60, 8]];
    const stateAt = timeline({ parts: 5, moves: [...moves, [4, 1, 0, 2, 1, 50, 8]], queues: [], turned_away: [] });
    [stateAt(2.5).escorts, stateAt(5).escorts, stateAt(5).handoffs.length];
  }`);
  assert.deepEqual(shown, [1, 3, 1]);
  assert.deepEqual(problems, []);
});

test("a chart saves as an SVG file that stands alone", async () => {
  const { page } = await open(COMPARE);
  const [saved] = await Promise.all([page.waitForEvent("download"), page.locator(".save").first().click()]);
  assert.equal(saved.suggestedFilename(), "reward-rate.svg");
  const text = readFileSync(await saved.path(), "utf8");
  const parse = (text) => new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
  const root = await page.evaluate(
    `(root => [root.namespaceURI, root.textContent])((${parse})(${JSON.stringify(text)}))`,
  );
  assert.equal(root[0], "http://www.w3.org/2000/svg");
  assert.match(root[1], /Optimum/);
});

test("names stay text, and a network with no coordinates is laid out", async () => {
  const name = "</script><img src=x onerror=alert(1)><!--";
  const scenario = JSON.parse(
    readFileSync(join(repository, "scenarios/ring.json"), "utf8").replaceAll('"A"', JSON.stringify(name)),
  );
  scenario.name = name;
  scenario.nodes = scenario.nodes.map(({ id, kind }) => ({ id, kind }));
  const file = join(scratch, "names.json");
  writeFileSync(file, JSON.stringify(scenario));
  const { page, problems } = await report(browser, ["simulate", file, "--policy", "greedy", "--horizon", "2000"]);
  assert.equal(await page.textContent("h1"), name);
  assert.ok((await rows(page, "routes")).some(([route]) => route.startsWith(name)));
  assert.equal(await page.locator("img").count(), 0);
  const labels = page.locator("figure", { hasText: "Escorts and waiting" }).locator('[aria-label="text"] text');
  const places = await labels.evaluateAll((texts) =>
    texts.map((text) => text.getBoundingClientRect()).map(({ x, y, width }) => [x + width / 2, y]),
  );
  assert.equal(places.length, scenario.nodes.length);
  places.forEach(([x, y], index) =>
    places.slice(index + 1).forEach(([u, v]) => assert.ok(Math.hypot(x - u, y - v) > 20)),
  );
  assert.deepEqual(problems, []);
});

test("a sweep, a pipeline and a grid show the numbers of their JSON", async () => {
  const sweep = await open("sweep scenarios/line.json --vary fleet.uavs=1..3 --policy greedy --horizon 2000");
  (await rows(sweep.page, "cells")).forEach((row, cell) =>
    assertEstimate(row[2], sweep.results.cells[cell].measures.reward_rate),
  );
  const pipeline = await open("compare scenarios/pipeline-4.json --policy index --policy greedy --replications 64");
  (await rows(pipeline.page, "costs")).forEach((row, policy) =>
    assertEstimate(row[1], pipeline.results.policies[policy].cost),
  );
  const grid = await open("solve scenarios/grid.json");
  const states = await rows(grid.page, "values");
  assert.equal(states.length, grid.results.states);
  states.forEach(([state, , value]) => assertShows(value, grid.results.values[state]));
  assert.deepEqual(
    [sweep, pipeline, grid].flatMap(({ problems }) => problems),
    [],
  );
});

for (const line of [
  COMPARE,
  "simulate scenarios/line.json --policy greedy --set demand_scale=0 --replications 1",
  "simulate scenarios/line.json --policy greedy --set demand_scale=9 --set limits=null --horizon 500",
  "compare scenarios/pipeline-4.json --policy index --policy greedy --replications 64",
  "train scenarios/line.json --method linear --steps 20000",
  "train scenarios/grid.json --method sarsa --steps 20000",
  "train scenarios/pipeline-4.json --method network --steps 500",
  "sweep scenarios/line.json --goal 90%<4 --set limits=null --vary timing=exponential,deterministic --policy greedy --horizon 2000",
  "check scenarios/line.json",
]) {
  test(`on a phone, every choice draws without complaint: ${line}`, async () => {
    const { page, problems } = await open(line, 380);
    for (let index = 0; index < (await page.locator("select").count()); index++) {
      await page
        .locator("select")
        .nth(index)
        .evaluate((select) => {
          select.selectedIndex = select.options.length - 1;
          select.dispatchEvent(new Event("change"));
        });
      await drawn(page);
    }
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 380);
    assert.doesNotMatch(await page.innerText("main"), /NaN|undefined|Infinity/);
    assert.deepEqual(problems, []);
  });
}

test("a service with rush hours shows when and why its customers wait", async () => {
  const service = '--set hourly={"20":9,"21":15} --set patience.mean=30 --set fleet.pilots=1';
  const { page, problems, results } = await open(
    `simulate scenarios/star.json --policy greedy --horizon 14400 ${service}`,
  );
  const [policy] = results.policies;
  assertShows((await rows(page, "waits"))[0][7], 100 * policy.abandoned_share.mean);
  assert.equal(await page.locator('svg[aria-label="Mean wait, min"] circle').count(), 2);
  const largest = Math.max(...Object.values(policy.wait_causes).map(({ share }) => share));
  assertShows(
    await page.getByText("the largest cause").evaluate((item) => item.textContent.match(/at \d+/)[0]),
    100 * largest,
  );
  assert.deepEqual(problems, []);
});
