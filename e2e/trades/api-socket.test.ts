import { dirname } from 'node:path';
import { describe, expect, test } from 'vitest';
import { socketFileOf } from '../../main/api/socket.ts';
import { API_VERSION } from '../../main/api/wire.ts';
import { LIVE, operatorOn } from '../fixtures/operator.fixture.ts';
import { lacks } from '../support/needs.ts';
import { testMarket } from '../support/practice.ts';
import { homeOn } from '../support/selling.ts';
import { script } from '../support/test-agent.ts';
import { testImage } from '../support/test-image.ts';

/** Does what a client does, and says how far it got. */
const CLIENT = `
const [, folder] = process.argv;
const done = (outcome) => { console.log("outcome: " + outcome); process.exit(); };
let secret = "0".repeat(64) + "\\n";
try { secret = require("fs").readFileSync(folder + "/secret"); } catch {}
const socket = require("net").connect(folder + "/socket");
socket.on("error", ({ code }) => done(code)).on("close", () => done("dropped"));
socket.on("data", () => done("answered"));
socket.write(secret + JSON.stringify({ type: "hello", api: ${API_VERSION} }) + "\\n");`;

const SANDBOXES = {
  builtin: async () => ({}),
  docker: async () => ({ mode: 'docker', engine: 'podman', image: await testImage() }),
  none: async () => ({ mode: 'none' }),
};

describe.skipIf(lacks({ bwrap: 'bubblewrap', podman: 'podman', runc: 'runc' }))(
  "a job that tries its seat's socket",
  { timeout: 240_000 },
  () => {
    test.each([
      ['builtin', 'ENOENT'],
      ['docker', 'ENOENT'],
      // With no sandbox it gets in, which shows that the attempt is a real one.
      ['none', 'answered'],
    ])('in the mode %s ends with: %s', async (mode, outcome) => {
      const market = await testMarket();
      const home = homeOn(market, { sandbox: await SANDBOXES[mode]() });
      const app = await operatorOn(home, LIVE);
      const shell = `node -e '${CLIENT}' ${dirname(socketFileOf(home.dir))} > tried.txt 2>&1`;
      const offerId = await market.buyer.post({
        task: script({ shell }),
        seller: app.seat().status.pubkey,
      });
      await market.buyer.outcome(offerId);
      const { trade } = await app.ask('offer', offerId);
      const { patch } = await app.ask('diff', trade.missionId);
      expect(patch, trade.reason?.sentence).toContain(`+outcome: ${outcome}\n`);
    });
  },
);
