// Copies the charting libraries into vendor/, so that skyrelay builds with cargo alone.

import { copyFileSync } from "node:fs";

for (const [name, library, bundle] of [
  ["d3", "d3", "d3.min.js"],
  ["plot", "@observablehq/plot", "plot.umd.min.js"],
]) {
  copyFileSync(`node_modules/${library}/dist/${bundle}`, `vendor/${bundle}`);
  copyFileSync(`node_modules/${library}/LICENSE`, `vendor/${name}.LICENSE`);
}
