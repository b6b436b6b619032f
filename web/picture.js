// Makes the README's picture of a report.

import { join } from "node:path";
import { launch, report, repository } from "./tests/browser.js";

const browser = await launch();
const policies = ["anticipatory", "rolling-horizon", "greedy"].flatMap((policy) => ["--policy", policy]);
const { page } = await report(browser, ["compare", "scenarios/campus.json", ...policies], 1100);
await page.locator("#time").evaluate((slider) => {
  slider.value = slider.max / 3;
  slider.dispatchEvent(new Event("input"));
});
// The finding, the rates and the replay, with the rest left out.
await page.addStyleTag({
  content:
    "section:not(:nth-of-type(1), :nth-of-type(5)), .table, .notes { display: none } main { padding-bottom: 8px }",
});
await page.screenshot({ path: join(repository, "docs/report.png"), fullPage: true });
await browser.close();
