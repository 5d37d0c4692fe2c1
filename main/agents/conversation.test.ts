import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { testPool } from '../../e2e/fixtures/agent-pool.fixture.ts';
import { fakeClock } from '../../e2e/support/fake-clock.ts';
import { lacks } from '../../e2e/support/needs.ts';
import { startScriptedModel } from '../../e2e/support/scripted-model.ts';
import { tempDir } from '../../e2e/support/temp.ts';
import { testAgentArgv } from '../../e2e/support/test-agent.ts';

const ASK_MODEL = { model: '/v1/messages', body: { stream: true, model: 'm' } };
const RECALL = { shell: 'cat ~/.local/state/prompts' };

function poolWith(defaults, { settings = {}, ...options } = {}) {
  const mine = { argv: testAgentArgv(defaults), ...settings };
  return testPool({ seller: { agents: ['mine'] }, agents: { mine } }, options);
}

/** An agent that asks its model once for each prompt, and says `end_turn` whatever it hears. */
async function carelessAgent(script, { job = [ASK_MODEL], ...options } = {}) {
  const model = await startScriptedModel(...script);
  onTestFinished(model.close);
  return { model, ...poolWith({ job }, { env: { ANTHROPIC_BASE_URL: model.url }, ...options }) };
}

const textsOf = (entries, wanted) =>
  entries.filter(({ kind }) => kind === wanted).map(({ text }) => text);

/** Skips each wait that the turn announces. */
async function skippingWaits(clock, entries, turn) {
  let result;
  void turn.then((ended) => (result = ended));
  for (let skipped = 0; ; skipped++) {
    await expect.poll(() => Boolean(result ?? textsOf(entries, 'note')[skipped])).toBe(true);
    if (result) return result;
    const [, seconds = 21] = /in (\d+) s/.exec(textsOf(entries, 'note')[skipped]) ?? [];
    await clock.advance(seconds * 1000);
  }
}

describe.skipIf(lacks({ bwrap: 'bubblewrap' }))('a conversation', () => {
  test('goes on from turn to turn, and in a follow-up, without showing its replay', async () => {
    const { pool, open, turn } = poolWith({ remembers: true, job: [RECALL] });
    const [stateDir, later] = [tempDir(), tempDir()];
    const conversation = pool.openConversation('mine', {
      box: await open(),
      jobId: 'job',
      stateDir,
    });
    await turn('One', { conversation });
    const second = await turn('Two', { conversation, recap: 'Recap' });
    expect(second.lastMessage).toBe('One\nTwo\nexit 0');
    expect(JSON.stringify(second.entries)).not.toContain('Replayed');
    const followUp = await turn('Three', { stateDir: later, continues: stateDir, recap: 'Recap' });
    expect(followUp.lastMessage).toBe('One\nTwo\nThree\nexit 0');
    expect((await turn('Again', { stateDir })).lastMessage).toBe('One\nTwo\nAgain\nexit 0');
    expect((await turn('Other', { stateDir: tempDir() })).lastMessage).toBe('Other\nexit 0');
  });

  test('is saved in the middle of a turn, for a seat that is then killed', async () => {
    const clock = fakeClock();
    const job = [{ ifPrompt: 'One', run: [{ say: 'Busy' }, 'hang'], otherwise: [RECALL] }];
    const [stateDir, entries] = [tempDir(), []];
    void poolWith({ remembers: true, job }, { clock }).turn('One', { stateDir, entries });
    await expect.poll(() => textsOf(entries, 'message')).toEqual(['Busy']);
    await clock.advance(30_000);
    await expect.poll(() => readdirSync(stateDir)).toEqual(['session']);
    const restarted = await poolWith({ remembers: true, job }).turn('Two', {
      stateDir,
      recap: 'Recap',
    });
    // A turn that broke off may never have been written down, so the task is told again.
    expect(restarted.lastMessage).toBe('One\nRecap\nexit 0');
  });

  test.each([
    ['cannot resume', {}, 'true'],
    ['has lost its session', { remembers: true }, 'rm ~/.local/state/prompts'],
    ['dies of its saved state', { remembers: true }, 'echo Damaged > ~/.local/state/prompts'],
  ])('gives the recap to an agent that %s', async (_name, defaults, shell) => {
    const { pool, open, turn } = poolWith(
      { ...defaults, job: [{ shell }] },
      { settings: { instructions: 'Be brief.' } },
    );
    const conversation = pool.openConversation('mine', { box: await open(), jobId: 'job' });
    await turn('One', { conversation });
    const { failure, entries } = await turn('Two', { conversation, recap: 'Recap' });
    expect([failure, textsOf(entries, 'prompt')]).toEqual([undefined, ['Recap\n\nBe brief.']]);
  });

  test('chooses a model through ACP, and says so if an effort cannot be chosen', async () => {
    const chosen = await poolWith({}, { settings: { model: 'other-model' } }).pool.probe('mine');
    expect(chosen).toMatchObject({ state: 'healthy', model: 'other-model' });
    const refused = await poolWith({}, { settings: { effort: 'low' } }).pool.probe('mine');
    expect(refused.reason.sentence).toBe('This agent offers no way to choose its effort.');
  });

  test('gets a copy of the skills, without hidden files, and never what a link to the seat leads to', async () => {
    const skills_dir = tempDir();
    mkdirSync(join(skills_dir, 'lint'));
    writeFileSync(join(skills_dir, 'lint/run'), 'echo linted', { mode: 0o755 });
    writeFileSync(join(skills_dir, 'lint/.env'), 'SECRET=1');
    const { turn, home } = poolWith({}, { settings: { skills_dir } });
    const look = [{ shell: 'cd ~/.agents/skills/lint && ls -A && ./run' }];
    expect((await turn(look)).lastMessage).toBe('run\nlinted\nexit 0');
    symlinkSync(home.keyFile, join(skills_dir, 'lint/key'));
    expect((await turn(look)).failure.sentence).toContain('is not something a job may read');
  });
});

describe.skipIf(lacks({ bwrap: 'bubblewrap' }))('unfinished work', () => {
  test('waits as long as the model asks, and goes on', async () => {
    const [clock, entries] = [fakeClock(), []];
    const busy = { status: 429, message: 'Slow down.', headers: { 'retry-after': '40' } };
    const { turn, model } = await carelessAgent([busy, { say: 'Done.' }], { clock });
    const { failure } = await skippingWaits(clock, entries, turn('Work', { entries }));
    expect([failure, model.calls.length]).toEqual([undefined, 2]);
    expect(textsOf(entries, 'note')).toEqual([expect.stringContaining('Going on in 40 s.')]);
  });

  test.each([
    [{ status: 503, message: 'Down.' }, 'model_error', 'status 503. It said: "Down."'],
    [{ status: 429, message: 'Slow down.' }, 'quota', 'Slow down.'],
    [{ cut: 'And' }, 'model_error', 'broke off'],
  ])('%j that lasts fails as %s before the deadline', async (reply, code, words) => {
    const [clock, entries] = [fakeClock(), []];
    const job = [
      {
        shell: `node -e 'fetch(process.env.ANTHROPIC_BASE_URL + "/v1/messages", { method: "POST", body: "{\\"stream\\":true}", headers: { "x-api-key": process.env.ANTHROPIC_API_KEY } }).then((reply) => reply.text())'`,
      },
    ];
    const { turn, model } = await carelessAgent([reply], {
      clock,
      job: reply.cut ? job : undefined,
    });
    const deadline = clock.now() + 6000;
    const { failure } = await skippingWaits(clock, entries, turn('Work', { entries, deadline }));
    expect(failure).toMatchObject({ code, sentence: expect.stringContaining(words) });
    expect(model.calls.length).toBeGreaterThan(1);
  });

  test.each([
    [{ status: 401, message: 'Bad key.' }, 'signed_out'],
    [{ status: 402, message: 'No credit.' }, 'quota'],
  ])('%j ends an agent that would go on trying, as %s', async (reply, code) => {
    const { turn } = await carelessAgent([reply], { job: [ASK_MODEL, 'hang'] });
    expect((await turn('Work')).failure.code).toBe(code);
  });

  test('a probe does not wait for a provider that is down', async () => {
    const { model } = await carelessAgent([]);
    model.close();
    const probe = [{ ...ASK_MODEL, times: 3 }, 'hang'];
    const { pool } = poolWith({ probe }, { env: { ANTHROPIC_BASE_URL: model.url } });
    expect((await pool.probe('mine')).reason.sentence).toContain('cannot be reached');
  });

  test.each([
    ['All of it is done.', undefined],
    ['The tests are missing.\nBOXSEAT-UNFINISHED', 'cost_cap'],
  ])('after a notice to finish, %j fails as %s', async (say, code) => {
    const meter = { begin: async () => ({ notice: 'Finish now.', record() {} }) };
    const { turn } = await carelessAgent([{ say: 'Yes.' }], { meter, job: [ASK_MODEL, { say }] });
    expect((await turn('Work')).failure?.code).toBe(code);
  });

  test('an agent that keeps leaving a command running is reminded twice, and then fails', async () => {
    const clock = fakeClock();
    const job = [{ shell: 'setsid sleep 600 >/dev/null 2>&1 &' }];
    const { turn } = poolWith({ job }, { clock, settings: { preset: 'claude' } });
    let result;
    void turn('Work', { deadline: clock.now() + 36_000_000 }).then((ended) => (result = ended));
    await expect.poll(() => clock.advance(500).then(() => result?.failure.code)).toBe('unfinished');
    const reminder = expect.stringMatching(/still running \(pid \d+\): sleep 600/);
    expect(textsOf(result.entries, 'prompt')).toEqual(['Work', reminder, reminder]);
  });
});
