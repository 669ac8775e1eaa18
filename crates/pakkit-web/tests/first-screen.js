// Prints the milliseconds from starting `pakkit browse PACK` until its first rows are painted.
// The browser is running already, as a user's would be.

import { launchBrowser, serve } from "./harness.js";

const [pakkit, pack] = process.argv.slice(2);
if (!pack) throw new Error("usage: node first-screen.js PAKKIT PACK");

const browser = await launchBrowser();
try {
  const page = await browser.newPage();
  await page.addInitScript(() => {
    const watcher = new MutationObserver(() => {
      if (!document.querySelector("[role=option] > div")) return;
      watcher.disconnect();
      requestAnimationFrame(() => setTimeout(() => console.log(Date.now())));
    });
    watcher.observe(document, { childList: true, subtree: true });
  });
  const painted = page.waitForEvent("console", (message) => message.type() === "log");
  const start = Date.now();
  const server = await serve(pakkit, [pack]);
  try {
    await page.goto(server.url);
    console.log(Number((await painted).text()) - start);
  } finally {
    await server.stop();
  }
} finally {
  await browser.close();
}
