// Runs skyrelay, and opens its pages in Chromium.

import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const repository = resolve(import.meta.dirname, "../..");
export const scratch = mkdtempSync(join(tmpdir(), "skyrelay-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

/** The program in `SKYRELAY`, or else the one that `cargo test` builds. */
const skyrelay = resolve(process.env.SKYRELAY ?? join(repository, "target/debug/skyrelay"));

/** The browser in `CHROMIUM`, or else the first `chromium` on the path. */
export function launch() {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!executablePath) throw new Error("install Chromium, or set CHROMIUM to a browser");
  return chromium.launch({ executablePath, args: ["--disable-quic"] });
}

/** Runs a command, and opens its page. `problems` gathers errors, warnings and requests for other files. */
export async function report(browser, words, width = 1200) {
  const out = mkdtempSync(join(scratch, "out-"));
  execFileSync(skyrelay, [...words, "--out", out], { cwd: repository });
  const page = await browser.newPage({ viewport: { width, height: 900 } });
  const url = pathToFileURL(join(out, "report.html")).href;
  const problems = [];
  page.on("console", (message) => ["error", "warning"].includes(message.type()) && problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(error.stack));
  page.on(
    "request",
    (request) => request.url() === url || request.url().startsWith("data:") || problems.push(request.url()),
  );
  await page.goto(url);
  await drawn(page);
  return { page, problems, results: JSON.parse(readFileSync(join(out, "results.json"), "utf8")) };
}

/** Waits until every chart that is in view has been drawn. */
export function drawn(page) {
  const isDrawn = () =>
    [...document.querySelectorAll(".drawing")].every((holder) => !holder.clientWidth || holder.firstChild);
  return page.waitForFunction(isDrawn);
}
