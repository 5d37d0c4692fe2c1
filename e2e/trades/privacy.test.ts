import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { runDoctor } from '../../main/node/doctor/run.ts';
import { KIND } from '../../main/protocol/kinds.ts';
import { lacks } from '../support/needs.ts';
import { publicRepo } from '../support/practice.ts';
import { sellingSeat } from '../support/selling.ts';
import { script, testAgentArgv } from '../support/test-agent.ts';

const PLANTED = ['task', 'output', 'file', 'input', 'answer', 'failure', 'repo'];
const markers = fc.record(
  Object.fromEntries(PLANTED.map((name) => [name, fc.stringMatching(/^zq[a-z]{12}$/)])),
);

const ENDINGS = {
  files: ({ file, answer }) => ['paid', { write: `${file}.txt`, text: answer }],
  inline: ({ answer }) => ['paid', { answer }],
  error: ({ failure }) => ['failed', { error: failure }],
  // The review risk names the file.
  binary: ({ file }) => ['held_in_review', { shell: `printf '\\000' > ${file}.bin` }],
};

describe.skipIf(lacks({ bwrap: 'bubblewrap' }))('private jobs', () => {
  test('[V2.12 never-public refuses] nothing private reaches a public event, a log line, a letter, a notice or a report', async () => {
    const seat = await sellingSeat({
      agents: { quiet: { argv: testAgentArgv() } },
      seller: { agents: ['quiet'] },
    });
    const notices = [];
    seat.node.seat.onNotice((notice) => notices.push(notice));
    const secrets = [];
    const letters = [];
    for (const ending of Object.values(ENDINGS)) {
      for (const [planted, withFiles] of await fc.sample(fc.tuple(markers, fc.boolean()), {
        seed: 12 + secrets.length,
        numRuns: 2,
      })) {
        const [state, step] = ending(planted);
        const contributes = withFiles && ending !== ENDINGS.inline;
        const sale = await seat.sell(
          {
            task: `${planted.task}\n${script(step)}`,
            lane: 'v2-private-targeted',
            output: `text/${planted.output}`,
            acceptsInline: !contributes,
            inputs: withFiles ? { [`${planted.input}.txt`]: planted.input } : undefined,
            contribution: contributes
              ? await publicRepo(seat.market.server, { a: 'a' }, planted.repo)
              : undefined,
          },
          state,
        );
        secrets.push(...Object.values(planted));
        letters.push(sale.mission.letters);
      }
    }
    const report = await runDoctor(seat.node);
    const events = seat.market.server.relay.events();
    const tradeEvents = JSON.stringify(
      events.filter(({ kind }) => kind >= KIND.receipt && kind <= KIND.verdict),
    );
    const exposed = JSON.stringify([
      events,
      letters,
      notices,
      report,
      readFileSync(seat.home.logFile, 'utf8'),
    ]);
    expect(secrets.filter((secret) => exposed.includes(secret))).toEqual([]);
    expect(tradeEvents).not.toContain('quiet');
  }, 240_000);

  test('[V2.12 never-public accepts] the operator and the buyer still read the task and the failure', async () => {
    const seat = await sellingSeat();
    const task = `The hidden task\n${script({ error: 'the hidden cause' })}`;
    const sale = await seat.sell({ task, lane: 'v2-private-targeted' }, 'failed');
    expect(seat.node.seat.offer(sale.offerId).brief.task).toBe(task);
    expect(sale.trade.reason.sentence).toContain('the hidden cause');
    expect(sale.purchase.state).toBe('failed');
  });
});
