import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium, type Browser, type BrowserContextOptions, type Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { ledgerFile } from '../../src/ledger/layout.js';
import { findProject } from '../../src/platform/project.js';
import { makeBank, makeDesk, PAYMENT } from '../effects/support.js';
import { writeBigLedger, writeSession } from '../report/big-ledger.js';
import { approvingSession, eventfulSession, makeTrustedShop, report } from '../report/story.js';

/** Set SCREENSHOTS to a folder to keep a picture of each page that is opened. */
const { SCREENSHOTS, README_IMAGE, CHROMIUM = '/usr/bin/chromium' } = process.env;
const PHONE = { viewport: { width: 360, height: 740 } };

let browser: Browser;
let shop: string;
let session: string;

beforeAll(async () => {
  browser = await chromium.launch({ executablePath: CHROMIUM });
  shop = makeTrustedShop();
  await eventfulSession(shop, '4f2a9c71');
  session = report(shop, '--session', 'last').file;
});
afterAll(() => browser.close());

/** Fails the test if the page asks for anything but itself, or Chromium complains of anything in it. */
async function open(file: string, name: string, options: BrowserContextOptions = {}) {
  const page = await browser.newPage({ viewport: { width: 1040, height: 800 }, offline: true, ...options });
  const url = pathToFileURL(file).href;
  const faults: string[] = [];
  page.on('request', (request) => request.url() !== url && faults.push(request.url()));
  page.on('console', (message) => faults.push(message.text()));
  page.on('dialog', (dialog) => faults.push(dialog.message()));
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  if (SCREENSHOTS) await page.screenshot({ path: path.join(SCREENSHOTS, `${name}.png`), fullPage: true });
  return page;
}

const overflow = (page: Page) => page.evaluate('document.documentElement.scrollWidth - innerWidth');

/** The lowest WCAG contrast ratio of any text on the page, against all the backgrounds under it. */
const LOWEST_CONTRAST = `(() => {
  const pen = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
  const luminance = (colours) => {
    for (const colour of colours) { pen.fillStyle = colour; pen.fillRect(0, 0, 1, 1); }
    const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map((c) => ((c / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const under = (element) => element ? [...under(element.parentElement), getComputedStyle(element).backgroundColor] : [];
  return Math.min(...[...document.querySelectorAll('main *')].filter((element) => element.textContent.trim()).map((element) => {
    const ratio = luminance([getComputedStyle(element).color]) / luminance(under(element));
    return Math.max(ratio, 1 / ratio);
  }));
})()`;

/** How many elements are drawn in the colour of success. */
const GREEN = `(() => {
  const green = 'rgb(20, 108, 55)';
  return [...document.querySelectorAll('main *')].filter((element) => {
    const { color, fill } = getComputedStyle(element);
    return [color, fill, getComputedStyle(element, '::before').borderTopColor].includes(green);
  }).length;
})()`;

describe('a session', () => {
  test.each([
    ['light', 'rgb(246, 246, 243)'],
    ['dark', 'rgb(19, 21, 23)'],
  ] as const)('is legible in %s', async (colorScheme, background) => {
    const page = await open(session, colorScheme, { colorScheme });
    expect(await page.evaluate('getComputedStyle(document.body).backgroundColor')).toBe(background);
    expect(await page.evaluate(LOWEST_CONTRAST)).toBeGreaterThan(4.5);
  });

  test('fits a phone, with the verdict on the first screen', async () => {
    const page = await open(session, 'phone', PHONE);
    expect(await overflow(page)).toBe(0);
    const verdict = await page.getByRole('region', { name: 'Verdict' }).boundingBox();
    expect(verdict!.y + verdict!.height).toBeLessThan(PHONE.viewport.height);
  });

  test('leads from the summary to a receipt by keyboard', async () => {
    const page = await open(session, 'keyboard');
    await page.keyboard.press('Tab');
    expect(await page.evaluate('getComputedStyle(document.activeElement).outlineStyle')).toBe('solid');
    await page.keyboard.press('Enter');
    await page.waitForURL(/#claims$/);
    const output = page.locator('#claims pre').first();
    expect(await output.isVisible()).toBe(false);
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    expect(await output.isVisible()).toBe(true);
    expect(await page.evaluate('[...document.links].every((link) => document.querySelector(link.hash))')).toBe(true);
  });

  test('prints dark on light with nothing folded, even from a dark screen', async () => {
    const page = await open(session, 'before-print', { colorScheme: 'dark' });
    await page.emulateMedia({ media: 'print' });
    expect(await page.evaluate('getComputedStyle(document.body).color')).toBe('rgb(28, 30, 33)');
    expect(await page.evaluate("document.querySelector('#claims pre').checkVisibility()")).toBe(true);
    const pdf = await page.pdf({ path: SCREENSHOTS && path.join(SCREENSHOTS, 'print.pdf') });
    expect(pdf.subarray(0, 4).toString()).toBe('%PDF');
  });

  test("makes the README's picture, which names no folder of this machine", async () => {
    const page = await open(session, 'readme');
    expect(await page.content()).not.toContain(process.env.TEST_ROOT);
    const timeline = await page.locator('#timeline').boundingBox();
    const clip = { x: 0, y: 0, width: 1040, height: timeline!.y + timeline!.height + 16 };
    if (README_IMAGE) await page.screenshot({ path: README_IMAGE, clip, fullPage: true });
  });
});

test('a project and its chains fit a phone, and turn from green once the ledger is edited', async () => {
  await approvingSession(shop, Array(3).fill('docker volume rm uploads'));
  const desk = makeDesk({ cwd: shop, effects: [makeBank().effect] });
  const { id } = await desk.seal(PAYMENT);
  const refused = await desk.commit(id, { ...PAYMENT, amount_minor: 150_100 });
  const paid = await desk.commit(id, PAYMENT);
  for (const [name, args] of Object.entries({ project: [], chains: [paid.file, refused.file] })) {
    const { file } = report(shop, ...args);
    expect(await (await open(file, name)).evaluate(GREEN)).toBeGreaterThan(0);
    expect(await overflow(await open(file, `${name}-phone`, PHONE))).toBe(0);
  }

  const ledger = ledgerFile(findProject(shop), 'claude-code-4f2a9c71');
  fs.writeFileSync(ledger, fs.readFileSync(ledger, 'utf8').replace('"decision":"ask"', '"decision":"allow"'));
  expect(await (await open(report(shop).file, 'edited')).evaluate(GREEN)).toBe(0);
});

test("an agent's text stays text", async () => {
  const markup = `"'></code></pre></title><script>alert(1)</script><img src=x onerror=alert(1)><style>*{display:none}</style>`;
  const text = `${markup}\u202e${'W'.repeat(500)}`;
  const root = makeTrustedShop();
  const findings = [{ rule: text, severity: 'high', message: text, remedy: text, file: text, evidence: `+${text}` }];
  const receipts = [{ command: text, outcome: text, exitCode: 1, durationMs: 1, excerpt: text }];
  const call = { call: text, digest: 'd', tool: text };
  writeSession(root, 'x"><img src=x>', [
    { type: 'call', ...call, programs: [text], decision: 'ask', request: text, text, findings },
    { type: 'answer', request: text, call: text, answer: 'yes', by: text, channel: text, person: true },
    { type: 'result', ...call, changed: text },
    {
      type: 'verify',
      verdict: 'fail',
      claims: [{ kind: text, verdict: 'fail', text, reason: text, receipts }],
      findings,
    },
    { type: 'effect', stage: 'denied', summary: text, by: text, rule: text, reason: text },
  ]);
  const page = await open(report(root).file, 'hostile', PHONE);
  expect(await page.locator('script, img, main style').count()).toBe(0);
  expect(await page.locator('#claims h3').textContent()).toContain(`${markup}\\u202e`);
  expect(await page.content()).not.toContain('\u202e');
  expect(await overflow(page)).toBe(0);
});

test('100,000 records make a small page that still holds the one changed action', async () => {
  const root = makeTrustedShop();
  writeBigLedger(root, 100_000);
  const { file, verdict } = report(root);
  const page = await open(file, 'big');
  expect(verdict).toBe('fail');
  expect(await page.evaluate("document.querySelectorAll('*').length")).toBeLessThan(20_000);
  expect(await page.locator('#audit').innerText()).toContain('the needle');
  expect(await page.locator('#timeline').textContent()).toMatch(/the needle[^]*further entries are counted/);
  if (SCREENSHOTS)
    console.log('Loaded in', await page.evaluate("performance.getEntriesByType('navigation')[0].duration"), 'ms');
});
