import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser, Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { launchChromium } from "./chromium.js";

/** Waits until all the LaTeX on a page has had its turn. */
async function typeset(page: Page) {
  await page.waitForFunction(() => !document.querySelector("[aria-busy]"));
}

/**
 * Gives the tests of a file one tab of Chromium, and a function that opens some HTML in it as a file. A test fails if its
 * page throws, writes to the console, breaks its content security policy, opens a dialog or asks for anything.
 */
export function usePages() {
  const folder = mkdtempSync(join(tmpdir(), "lemmafleet-page-"));
  const complaints: string[] = [];
  let browser: Browser;
  let page: Page;
  let opened = 0;

  beforeAll(async () => {
    browser = await launchChromium();
    page = await browser.newPage();
    page.on("pageerror", (error) => complaints.push(error.message));
    page.on("console", (message) => complaints.push(message.text()));
    page.on("dialog", (dialog) => complaints.push(`opened ${dialog.message()}`) && dialog.dismiss());
    page.on("request", (request) => request.isNavigationRequest() || complaints.push(`requested ${request.url()}`));
  });
  afterEach(() => expect(complaints.splice(0)).toEqual([]));
  afterAll(async () => {
    await browser?.close();
    rmSync(folder, { recursive: true });
  });

  return async (html: string, fragment = "", width = 1440) => {
    const file = join(folder, `${++opened}.html`);
    writeFileSync(file, html);
    await page.setViewportSize({ width, height: 860 });
    await page.goto(pathToFileURL(file).href + fragment);
    await typeset(page);
    return page;
  };
}

/** The rectangle of each element that a selector finds. */
export function boxesOn(page: Page, selector: string) {
  return page.$$eval(selector, (all) => all.map((element) => element.getBoundingClientRect().toJSON()));
}

/** What KaTeX was given for each formula that it typeset. */
export function formulasOn(page: Page, within = "body") {
  return page.locator(`${within} .katex annotation`).allTextContents();
}
