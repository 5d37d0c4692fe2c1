import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { fakeClock } from '../../e2e/support/fake-clock.ts';
import { tempDir } from '../../e2e/support/temp.ts';
import { homeAt } from '../home/home.ts';
import { alertFor } from './alerts.ts';
import { desktopEntry } from './autostart.ts';
import { isTooLow, parsePmset, readPowerSupplies } from './battery.ts';
import { inBursts } from '../platform/bursts.ts';
import { Preferences } from './preferences.ts';
import { trayView } from './tray-view.ts';

describe('notifications', () => {
  const award = { kind: 'award', offerId: 'o1', missionId: 'm1', sentence: 'Hired.' };

  test('the first of a burst is told at once, and the rest together', async () => {
    const clock = fakeClock();
    const told = [];
    const tell = inBursts(clock, 3000, (items) => told.push(items));
    tell(1);
    await clock.advance(0);
    tell(2);
    tell(3);
    await clock.advance(2999);
    expect(told).toEqual([[1]]);
    await clock.advance(10_000);
    tell(4);
    await clock.advance(0);
    expect(told).toEqual([[1], [2, 3], [4]]);
  });

  test.each([
    [[award], 'Job awarded', { screen: 'missions', item: 'm1' }],
    [[{ ...award, missionId: undefined }], 'Job awarded', { screen: 'offers', item: 'o1' }],
    [[{ kind: 'halt', sentence: 'Locked.' }], 'Boxseat is not selling', { screen: 'home' }],
    [[award, { ...award, kind: 'payment' }], '2 updates', { screen: 'missions', item: 'm1' }],
    [[award, { ...award, missionId: 'm2' }], '2 updates', { screen: 'missions' }],
  ])('an alert opens what it is about (%#)', (burst, title, route) => {
    const alert = alertFor(burst);
    expect([alert.title, alert.route]).toEqual([title, route]);
  });

  test('a group counts its kinds, failures first', () => {
    expect(alertFor([award, award, { ...award, kind: 'failure' }]).body).toBe(
      '1 failure, 2 awards',
    );
  });
});

describe('the battery', () => {
  test.each([
    [19, true, 20, true],
    [20, true, 20, false],
    [5, false, 20, false],
    [0, true, 0, false],
    [100, true, 100, true],
    [100, false, 100, false],
  ])(
    'at %i, unplugged %s, with a limit of %i, stops claims: %s',
    (percent, discharging, limit, stops) => {
      expect(isTooLow({ percent, discharging }, limit)).toBe(stops);
    },
  );

  test("is the computer's own, and not a mouse's", async () => {
    const folder = tempDir();
    const add = (name, values) => {
      mkdirSync(join(folder, name));
      for (const [file, value] of Object.entries<string>(values)) {
        writeFileSync(join(folder, name, file), `${value}\n`);
      }
    };
    add('AC', { type: 'Mains' });
    add('mouse', { type: 'Battery', scope: 'Device', capacity: '3', status: 'Discharging' });
    expect(await readPowerSupplies(folder)).toBeUndefined();
    add('BAT0', { type: 'Battery', capacity: '80', status: 'Not charging' });
    add('BAT1', { type: 'Battery', capacity: '20', status: 'Discharging' });
    expect(await readPowerSupplies(folder)).toEqual({ percent: 50, discharging: true });
  });

  test.each([
    [' -InternalBattery-0 (id=7)\t12%; discharging; 0:40', { percent: 12, discharging: true }],
    [
      ' -InternalBattery-0 (id=7)\t80%; AC attached; not charging',
      { percent: 80, discharging: false },
    ],
    ["Now drawing from 'AC Power'", undefined],
  ])('is read from pmset: %s', (output, battery) => {
    expect(parsePmset(output)).toEqual(battery);
  });
});

describe('the tray', () => {
  const running = (code, more = {}) => ({
    market: 'live',
    state: 'running',
    seat: { balanceSats: 1, busy: 0, status: { earning: { code, sentence: code } }, ...more },
  });

  test.each([
    [running('earning'), 'idle', 'earning'],
    [running('earning', { busy: 2 }), 'working', 'Working on 2 jobs'],
    [running('draining', { busy: 1 }), 'working', 'Finishing 1 job'],
    [running('outside_hours'), 'paused', 'outside_hours'],
    [running('relay_down', { busy: 1 }), 'attention', 'relay_down'],
    [running('earning', { walletTrouble: 'A fee is due' }), 'attention', 'A fee is due'],
    [{ state: 'locked' }, 'attention', 'Locked'],
    [{ state: 'failed', failure: { sentence: 'No agent.' } }, 'attention', 'No agent.'],
  ])('shows the state and says why (%#)', (overview, icon, status) => {
    expect(trayView(overview)).toMatchObject({ icon, status });
  });
});

test('an autostart entry keeps a folder with odd characters as one argument', () => {
  expect(desktopEntry(['/opt/Box seat', '100% "$x"\\'])).toContain(
    String.raw`Exec="/opt/Box seat" "100%% \\"\\$x\\"\\\\"`,
  );
});

test.each([
  ['\uFEFF{ "market": "live", "theme": "pink", "stayAwake": "no" }\r\n', 'live'],
  ['{ "market": "li', 'practice'],
  ['null', 'practice'],
])('preferences keep what is valid of %j, and join no market by accident', (text, market) => {
  const home = homeAt(tempDir());
  writeFileSync(join(home.dir, 'desktop.json'), text);
  const expected = { market, joined: false, theme: 'system', stayAwake: true };
  expect(new Preferences(home).values).toMatchObject(expected);
});
