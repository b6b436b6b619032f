// Prints how long a report takes to open: `npm run timing -- /path/to/report.html`.

import { pathToFileURL } from "node:url";
import { drawn, launch } from "./tests/browser.js";

const browser = await launch();
const page = await browser.newPage();
await page.goto(pathToFileURL(process.argv[2]).href);
await drawn(page);
console.log(`${Math.round(await page.evaluate(() => performance.now()))} ms until every chart was drawn`);
await browser.close();
