import { expect } from '@playwright/test';
import * as fc from 'fast-check';
import { SIGNAL_CHANNEL } from '../../preload/channels.ts';
import { watchRequests } from './requests.ts';
import { test } from './selling.fixture.ts';

const SEED = Number(process.env.WALK_SEED ?? 1);
const STEPS_A_PLACE = Number(process.env.WALK_STEPS ?? 8);

/** One gesture may ask for at most one of these. */
const ACTS = `claimOffer skipOffer setStanding setPaused saveSettings savePreferences sendToken
  takeBack receiveToken quoteWithdrawal withdraw restoreWallet land landPaid archive dismissMission
  saveRunners copyText saveText writeOff redeemHeld dismissHeld allowHost clearCaches exportBranch
  endSession reviewOfferAgain`.split(/\s+/);
/** These count as well, though they are not passed on. */
const REFUSED_ACTS = `joinSwarm leaveSwarm compose followUp runGateAgain stopMission
  settleFeeInDoubt removeImported`.split(/\s+/);
// With ACTS and what the screens read as they open, all that is passed on. The rest could
// install a program or reach beyond the test's own market.
const ALSO_ALLOWED = `offer market mission transcript gateLog diff grade previewLanding transfers
  heldPayments debtors sentToken progress ledgerCsv restart violations driftMarkdown pickFolder
  pickFile pickSavePath lettersText jobPayments missionCost proofLog profitCsv whatIf funnel`.split(
  /\s+/,
);
const SAVED_TABLES = ['seller', 'profile', 'model', 'missions'];

const TYPED = ['', '1', '250', '-3', '1.5', '24:59', 'two words', '<b>é</b>', '9'.repeat(20)];
const RAW_CODE =
  /\bE(NOENT|NOTDIR|ACCES|ISDIR)\b|\bundefined\b|\bNaN\b|\[object|\w+Error\b|SQLITE|Invalid input|\b(seller|sandbox|pricing|alerts|wallet|model)\.[a-z]+_|(?<![\d,.])1 (play )?sats|under \[[a-z.]+\]|could not be drawn/;
const CONTROLS = ':is(button, summary, label, [role=option], [role=switch]):visible:not(:disabled)';
const FIELDS = ':is(textarea, input.input):visible';

/** All that is shown, but for what is meant to be code. Runs in the page. */
function wordsOnScreen() {
  const copy = document.body.cloneNode(true) as HTMLElement;
  for (const code of copy.querySelectorAll('pre, code, .code, textarea')) code.remove();
  for (const element of copy.querySelectorAll('*')) element.append(' ');
  return copy.textContent.replace(/\s+/g, ' ');
}

test('a seeded walk over every screen meets no error, no raw code and no doubled action', async ({
  sell,
}) => {
  test.slow();
  const { app, ui, hire, peer, seller } = await sell();
  const { page } = ui;
  const errors: string[] = [];
  page.on('pageerror', (error) => errors.push(String(error.stack)));
  await app.evaluate(({ dialog }) => {
    dialog.showSaveDialog = dialog.showOpenDialog = async () => ({ canceled: true, filePaths: [] });
  });
  const session = await hire('Speed up the thumbnail cache', { sats: 2048, lane: 'v2-public' });
  await expect(ui.statusBar).toContainText('2,047 sats');
  await hire('Too cheap', { sats: 1 });
  peer('docs-bot').offer('Fix the links', 250, { target: seller });
  // One to join, and one to leave.
  peer('docs-bot').openSwarm({ name: 'Translations', about: 'One page at a time.' });
  const swarm = peer('test-bot').openSwarm({ name: 'Flaky tests', about: '' });
  await page.evaluate((swarm) => window.boxseat.request('joinSwarm', { swarm, minutes: 5 }), swarm);

  const requests = await watchRequests(app);
  const screens = page.getByRole('navigation', { name: 'Screens' }).locator('.nav-item');
  const places = (await screens.allInnerTexts()).map((screen) => [screen.trim()]);
  await ui.open('Settings');
  for (const section of await ui.main.locator('.subnav button').allInnerTexts())
    places.push(['Settings', section]);
  // What lies too deep for a few random clicks to find.
  const deeper = {
    conversation: async () => {
      await app.evaluate(
        ({ BrowserWindow }, sent) => BrowserWindow.getAllWindows()[0].webContents.send(...sent),
        [SIGNAL_CHANNEL, { type: 'go', route: { screen: 'offers', item: session } }],
      );
      await ui.tab('Conversation');
    },
    transfers: () => ui.tab('Transfers'),
    cluster: async () => {
      await ui.press('Sandbox and limits');
      await ui.main.getByLabel('Kind').selectOption('kubernetes');
    },
  };
  places.push(['Offers', 'conversation'], ['Wallet', 'transfers'], ['Settings', 'cluster']);
  const visit = async ([screen, section]: string[]) => {
    await ui.open(screen);
    if (section in deeper) await deeper[section]();
    else if (section) await ui.press(section, ui.main.getByRole('navigation'));
    await expect(page.locator('.late')).toHaveCount(0);
  };
  for (const place of places) await visit(place);
  await ui.press('Discard');
  const reads = (await requests.take()).map(({ name }) => name);
  await requests.allowOnly([...reads, ...ACTS, ...ALSO_ALLOWED], SAVED_TABLES);

  const numbers = await fc.sample(fc.noBias(fc.nat()), {
    seed: SEED,
    numRuns: 20 * STEPS_A_PLACE * places.length,
  });
  const oneOf = <Item>(items: Item[]) => items[numbers.pop() % items.length];
  const within = async () =>
    (await ui.dialog.count()) ? ui.dialog.last() : ui.main.locator(':scope > *');
  const pick = async (selector: string) =>
    oneOf(await (await within()).locator(`${selector}:not(.subnav *)`).all());

  async function click(times: number) {
    const control = await pick(CONTROLS);
    const place = await control
      ?.evaluate(
        (element) => {
          element.scrollIntoView({ block: 'center' });
          const { x, y, width, height } = element.getBoundingClientRect();
          return { x: x + width / 2, y: y + height / 2, words: element.textContent.slice(0, 40) };
        },
        undefined,
        { timeout: 1000 },
      )
      // It left the screen meanwhile.
      .catch(() => undefined);
    if (!place) return 'nothing to click';
    await page.mouse.move(place.x, place.y);
    for (let clickCount = 1; clickCount <= times; clickCount++) {
      await page.mouse.down({ clickCount });
      await page.mouse.up({ clickCount });
      // Time for the screen to change under the pointer.
      await page.waitForTimeout(80);
    }
    return `${times} × ${place.words}`;
  }
  async function type() {
    const typed = oneOf(TYPED);
    await (await pick(FIELDS))?.fill(typed, { timeout: 1000 }).catch(() => {});
    if (oneOf([true, false])) await page.keyboard.press('Enter');
    return `typed ${typed}`;
  }
  const escape = () => page.keyboard.press('Escape').then(() => 'Escape');
  const gestures = [() => click(1), () => click(2), () => click(2), () => click(2), type, escape];

  async function actsAsked(where: string) {
    // What a gesture asks for late must not be counted with the next one.
    await expect.poll(requests.unanswered, { message: where, intervals: [20] }).toBe(0);
    await page.evaluate(() => window.boxseat.request('preferences'));
    return (await requests.take()).filter(({ name }) => [...ACTS, ...REFUSED_ACTS].includes(name));
  }

  // Random clicks seldom get as far as a dialog's last button.
  await ui.open('Swarms');
  for (const [opener, name] of Object.entries({ 'Join…': 'joinSwarm', 'Leave…': 'leaveSwarm' })) {
    await ui.press(opener);
    await ui.dialog.getByRole('button').last().dblclick({ delay: 80 });
    expect(await actsAsked(opener)).toMatchObject([{ name }]);
    await ui.press('Cancel', ui.dialog);
  }

  const trail: string[] = [];
  const acted = new Set<string>();
  for (const place of places) {
    await visit(place);
    await requests.delay(oneOf([0, 0, 150]));
    for (let step = 0; step < STEPS_A_PLACE; step++) {
      if (oneOf([...Array(40).keys()]) === 0) {
        await page.evaluate(() => void window.boxseat.request('restart'));
        trail.push('restart');
      }
      trail.push(`${place.join('/')}: ${await oneOf(gestures)()}`);
      const where = `seed ${SEED}, after ${trail.slice(-6).join(' | ')}`;
      const acts = await actsAsked(where);
      for (const { name } of acts) acted.add(name);
      expect(acts.slice(1), where).toEqual([]);
      expect(errors, where).toEqual([]);
      // Drift quotes the specification and the source.
      if (await page.getByRole('heading', { level: 1, name: 'Drift', includeHidden: true }).count())
        continue;
      expect(await page.evaluate(wordsOnScreen), where).not.toMatch(RAW_CODE);
    }
    await requests.delay(0);
    // Every dialog has a way out.
    await expect(async () => {
      if (await ui.dialog.count()) {
        const exit = ui.dialog.last().getByRole('button', { name: /^(Cancel|Close)$/ });
        await exit.click({ timeout: 1000 });
      }
      expect(await ui.dialog.count()).toBe(0);
    }).toPass({ intervals: [50] });
    for (const toast of (await page.getByLabel('Dismiss the message').all()).reverse())
      await toast.click({ timeout: 1000 }).catch(() => {});
  }
  expect(acted.size).toBeGreaterThan(0);
  expect(trail).toContain('restart');
});
