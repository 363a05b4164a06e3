import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { extrasFilledWith, largeReport, pageOf, report, reportFilledWith, sampleReport } from '../report/sample.js';
import { startChromium } from './chromium.js';
import { scratchFolder } from './programs.js';

const folder = scratchFolder();
const REPORT = sampleReport();
const SAMPLE = pageOf(REPORT);
const PHONE = { viewport: { width: 360, height: 740 } };
const filledWith = (text) => pageOf(reportFilledWith(text), extrasFilledWith(text));

let browser: Browser;
beforeAll(async () => {
  browser = await startChromium();
});
afterAll(() => browser?.close());

/** `complaints` gathers script errors and whatever the page's policy blocked. */
async function open(source, options = {}) {
  const file = join(folder, 'report.html');
  writeFileSync(file, source);
  const page = await browser.newPage({ offline: true, ...options });
  onTestFinished(() => page.close());
  const [requests, complaints] = [[], []];
  page.on('request', (request) => requests.push(request.url()));
  page.on('console', (message) => complaints.push(message.text()));
  page.on('pageerror', (error) => complaints.push(error.message));
  await page.goto(pathToFileURL(file).href);
  return { page, requests, complaints };
}

const shown = (page, selector) => page.locator(`${selector}:visible`).allTextContents();
const status = (page) => page.getByRole('status').textContent();
const chooseCaller = (page, label) => page.getByLabel('Caller').selectOption({ label });
const typeGroup = (page, text) => page.locator('input[name=group]').fill(text);

it('opens with the totals, and asks for nothing but itself', async () => {
  const { page, requests, complaints } = await open(SAMPLE);
  expect(await shown(page, '.figure')).toEqual(['9', '2', '1', '5,760']);
  expect((await page.locator('.trial').boundingBox()).y).toBeLessThan(page.viewportSize().height);
  expect(requests).toEqual([page.url()]);
  expect(complaints).toEqual([]);
});

it('an empty report has no filter and no error', async () => {
  const { page, complaints } = await open(pageOf(report([])));
  expect(await shown(page, 'form')).toEqual([]);
  expect(complaints).toEqual([]);
});

it('filters by group and by caller, and says how many match', async () => {
  const { page } = await open(SAMPLE);
  await typeGroup(page, 'ORDERS');
  expect(await shown(page, 'h3 bdi')).toEqual(['orders-db']);
  expect(await status(page)).toContain('1 of 4 groups, with 4 changes, 1 incident, 1 failed call.');
  await chooseCaller(page, 'the guardrail');
  expect(await shown(page, 'h5')).toEqual(['Authorize: 2 rules added']);
  await chooseCaller(page, 'user/alice');
  expect(await status(page)).toContain('0 of 4 groups');
  await typeGroup(page, 'f60003');
  expect(await shown(page, 'h5')).toEqual(['Authorize: 1 rule added', 'Revoke: 1 rule removed']);
  await page.getByRole('button', { name: 'Show all' }).click();
  expect(await status(page)).toMatch(/^4 of 4 groups, with 9 changes, 2 incidents/);
  expect(await shown(page, 'h5')).toHaveLength(13);
});

it('filters 500 groups with 18,000 changes', async () => {
  const { page } = await open(pageOf(largeReport(500)));
  await chooseCaller(page, 'user/alice');
  expect(await status(page)).toContain('50 of 500 groups, with 50 changes');
  await typeGroup(page, 'service-490');
  await page.locator('.group:not([hidden])').scrollIntoViewIfNeeded();
  await expect.poll(() => shown(page, '.group:not([hidden]) h5')).toEqual(['Revoke: 3 rules removed']);
});

it('is readable without JavaScript, folds included', async () => {
  const { page } = await open(SAMPLE, { javaScriptEnabled: false });
  expect(await shown(page, 'h5')).toHaveLength(13);
  expect(await shown(page, 'form')).toEqual([]);
  expect(await page.innerText('body')).not.toContain('198.51.100.7');
  await page.locator('summary', { hasText: 'Terraform' }).first().click();
  expect(await page.innerText('body')).toContain('198.51.100.7');
});

it('shows hostile text as text, even without its policy', async () => {
  const text = `"'></title></option><script>console.log('ran')</script><img src=x onerror="console.log('ran')">`;
  const { page, requests, complaints } = await open(filledWith(text), { bypassCSP: true });
  await typeGroup(page, text);
  expect(await status(page)).toContain(`${text}”: 1 of 1 group`);
  expect(await page.textContent('h1')).toBe(text);
  expect(await page.locator('script, img').count()).toBe(1);
  expect([requests, complaints]).toEqual([[page.url()], []]);
});

it('has a policy that stops any other script', async () => {
  const { complaints } = await open(SAMPLE.replace('<main>', "<main><script>console.log('ran')</script>"));
  expect(complaints).toEqual([expect.stringContaining('Content Security Policy')]);
});

/** The size in pixels of what a chart paints for these marks, found by comparing pictures with and without them. */
async function paintedSize(chart, selector) {
  const before = await chart.screenshot();
  await chart.locator(selector).evaluate((mark) => mark.remove());
  const pictures = [before, await chart.screenshot()].map((picture) => [...picture]);
  return chart.evaluate(async (_, files) => {
    const [one, other] = await Promise.all(
      files.map(async (bytes) => {
        const bitmap = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
        const canvas = new OffscreenCanvas(bitmap.width, bitmap.height).getContext('2d');
        canvas.drawImage(bitmap, 0, 0);
        return canvas.getImageData(0, 0, bitmap.width, bitmap.height);
      }),
    );
    const differing = [...one.data.keys()].filter((byte) => Math.abs(one.data[byte] - other.data[byte]) > 64);
    const distinct = (placeOf) => new Set(differing.map((byte) => placeOf(byte >> 2))).size;
    return {
      width: distinct((pixel) => pixel % one.width),
      height: distinct((pixel) => Math.floor(pixel / one.width)),
    };
  }, pictures);
}

it('draws gaps of seconds in 90 days on a phone, with a shape for each kind', async () => {
  const { page } = await open(SAMPLE, PHONE);
  const [stillOpen, closed] = await page.locator('.chart').all();
  expect([await stillOpen.locator('.open').count(), await closed.locator('.open').count()]).toEqual([1, 0]);
  const [bar, ring] = [await paintedSize(closed, '.lost'), await paintedSize(closed, '.ring')];
  expect(Math.min(bar.width, ring.height)).toBeGreaterThanOrEqual(4);
  expect(bar.height).toBeGreaterThan(2 * bar.width);
  expect(Math.abs(ring.height - ring.width)).toBeLessThanOrEqual(2);
});

it.each([
  ['the sample', SAMPLE],
  ['long words', filledWith('W'.repeat(255))],
])('fits a phone with %s', async (_, source) => {
  const { page } = await open(source, PHONE);
  await page.locator('details').evaluateAll((folds) => folds.map((fold) => fold.toggleAttribute('open')));
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});

function luminance(colour) {
  const [red, green, blue] = colour.match(/\d+/g).map((byte) => ((byte / 255 + 0.055) / 1.055) ** 2.4);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

/** Each text's colour, with the colour behind it. */
function colourPairs(page) {
  return page.locator('body :not(script, option, datalist, path)').evaluateAll((elements) =>
    elements.map((element) => {
      let behind = element;
      while (getComputedStyle(behind).backgroundColor === 'rgba(0, 0, 0, 0)') behind = behind.parentElement;
      const { color, fill } = getComputedStyle(element);
      return [element.tagName === 'text' ? fill : color, getComputedStyle(behind).backgroundColor];
    }),
  );
}

it.each(['light', 'dark'])('has the contrast of WCAG AA in %s mode', async (colorScheme) => {
  const { page } = await open(SAMPLE, { colorScheme });
  const pairs = (await colourPairs(page)).map((pair) => pair.map((colour) => luminance(colour) + 0.05));
  expect(Math.min(...pairs.map((pair) => Math.max(...pair) / Math.min(...pair)))).toBeGreaterThanOrEqual(4.5);
  expect(pairs.every(([text, behind]) => text > behind === (colorScheme === 'dark'))).toBe(true);
});

it('prints dark on white, with its folds open and its filter stated', async () => {
  const { page } = await open(SAMPLE, { colorScheme: 'dark' });
  await chooseCaller(page, 'role/deploy');
  await page.emulateMedia({ media: 'print' });
  const paper = await page.innerText('body');
  expect(paper).toContain('Filtered by caller “role/deploy”: 2 of 4 groups');
  expect(paper).toContain('terraform-provider-aws/5.72.1');
  expect(await shown(page, 'form')).toEqual([]);
  expect((await colourPairs(page)).every(([text, behind]) => luminance(text) < luminance(behind))).toBe(true);
});

it('is the same page when it comes from a minified bundle', async () => {
  const outfile = join(folder, 'page.mjs');
  const options = { bundle: true, minify: true, keepNames: true, platform: 'node', format: 'esm' };
  await build({ ...options, entryPoints: ['cli/report/html/page.ts'], outfile });
  expect([...(await import(outfile)).reportPage(REPORT)].join('')).toBe(SAMPLE);
});
