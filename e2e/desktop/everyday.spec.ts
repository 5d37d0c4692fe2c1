// A developer's day: a repository with a dependency, a red gate, a follow-up and a moving branch.
import { execFile } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect } from '@playwright/test';
import { stringify } from 'smol-toml';
import { startRegistries } from '../support/registries/registries.ts';
import { script, testAgentArgv } from '../support/test-agent.ts';
import { test } from './selling.fixture.ts';

const twice = (body: string) => ({
  write: 'twice.js',
  text: `const { answer } = require('tinydep');\nexports.twice = () => ${body};\n`,
});
const TEST = {
  write: 'twice.test.js',
  text: "require('assert').equal(require('./twice.js').twice(), 84);\n",
};
const job = [
  {
    ifPrompt: 'Name the factor',
    run: [twice('answer() * FACTOR;\nconst FACTOR = 2')],
    otherwise: [
      {
        ifFile: 'twice.js',
        run: [twice('answer() * 2')],
        otherwise: [twice('answer() + 2'), TEST],
      },
    ],
  },
];

/** `dir` is the home of the app, and of these commands. */
async function repositoryIn(dir: string, files: Record<string, string>, env = {}) {
  const path = join(dir, 'shop');
  mkdirSync(path);
  writeFileSync(join(dir, '.gitconfig'), '[user]\nname = Operator\nemail = op@example.invalid\n');
  const options = { cwd: path, env: { PATH: process.env.PATH, HOME: dir, ...env } };
  const sh = async (line: string) =>
    (await promisify(execFile)('sh', ['-ec', line], options)).stdout.trim();
  for (const [name, text] of Object.entries(files)) writeFileSync(join(path, name), text);
  await sh('git init -q -b main; git add .; git commit -qm Begin');
  return { path, sh };
}

test('a repository with a dependency goes from a suggested gate to a branch that passes in a fresh clone', async ({
  sell,
  dir,
}) => {
  test.slow();
  const registries = await startRegistries();
  const manifest = {
    name: 'shop',
    scripts: { test: 'node --test' },
    dependencies: { tinydep: '1.0.0' },
  };
  const repo = await repositoryIn(
    dir,
    {
      'package.json': JSON.stringify(manifest),
      '.npmrc': 'audit=false\nupdate-notifier=false\nomit-lockfile-registry-resolved=true\n',
      'answer.test.js': "require('assert').equal(require('tinydep').answer(), 42);\n",
    },
    { npm_config_registry: registries.mirrors.npm },
  );
  await repo.sh(
    'npm install --package-lock-only; git add .; git commit -qm Lock; echo idea > notes.txt',
  );
  const { ui, look } = await sell({
    seller: { agent_command: testAgentArgv({ job, remembers: true }) },
    sandbox: { mirrors: { npm: registries.mirrors.npm } },
  });
  const green = () =>
    expect(ui.mission).toContainText('Gate green, not landed', { timeout: 120_000 });

  await test.step('add the repository, accept the suggested gate and try it', async () => {
    await ui.open('Missions');
    await ui.press('New mission');
    await ui.dialog.getByLabel('Task').fill('Add twice()');
    await ui.dialog.getByLabel('Repository').fill('~/shop');
    await ui.press('Add this repository', ui.dialog);
    await ui.press('Use the suggestion', ui.dialog);
    await expect(ui.dialog.getByLabel('Setup', { exact: true })).toHaveValue('npm ci');
    await ui.press('Try the gate', ui.dialog);
    await expect(ui.dialog).toContainText('The gate passes', { timeout: 120_000 });
    await look('runner-trial');
    await ui.press('Save the runner', ui.dialog);
    await expect(ui.dialog).toHaveText(/1 uncommitted change.*notes\.txt.*Its gate is npm test/);
    await look('compose');
    await ui.press('Start the mission', ui.dialog);
  });

  await test.step('a red gate is repaired', async () => {
    await green();
    await ui.tab('Gate log');
    await expect(ui.panel).toHaveText(/44 == 84.*after repair 1.*fail 0/s);
    const log = ui.panel.getByLabel('The gate’s output');
    const place = () =>
      log.evaluate((box) => [
        box.scrollTop > 0,
        box.scrollHeight - box.scrollTop - box.clientHeight < 2,
      ]);
    await expect.poll(place, 'it opens at its end').toEqual([true, true]);
    await ui.tab('Summary');
    await expect(ui.panel).toHaveText(
      /Left out of the result.*node_modules.*went back to the agent 1 time/,
    );
  });

  await test.step('follow up with a comment on a line', async () => {
    await ui.tab('Diff');
    await expect(ui.panel.locator('.token.keyword').first()).toHaveText('const');
    await ui.press('Comment on line 2');
    await ui.page.keyboard.type('Name the factor.');
    await look('mission-comment');
    await ui.press(/^Follow up/);
    await ui.submit({ 'What should change?': 'Almost right' }, 'Send it to the agent');
    await expect(ui.mission.getByRole('heading', { level: 2 })).toHaveText('Almost right');
    await repo.sh(`echo "require('./twice.js');" > later.test.js; git add later.test.js`);
    await green();
  });

  await test.step('the branch moves, and the result lands on top of it', async () => {
    await repo.sh('git commit -qm Meanwhile');
    await ui.press('Land…');
    await expect(ui.dialog).toContainText('The target branch has moved');
    await ui.press('Run the gate again', ui.dialog);
    await expect(ui.mission.getByRole('button', { name: 'Stop' })).toBeVisible();
    await green();
    await ui.tab('Gate log');
    await expect(ui.panel).toContainText('pass 3');
    await ui.press('Land…');
    await expect(ui.dialog.getByLabel('Commit message')).toHaveValue('Add twice()');
    await ui.submit({ 'Commit message': 'Add twice(), with a test' }, 'Land');
    await expect(ui.main.getByRole('radio', { name: 'Landed 1' })).toBeVisible();
    await expect(ui.main.getByRole('radio', { name: 'To land', exact: true })).toBeVisible();
    await ui.press(/^Add twice.*Archived/);
    await ui.press('Open it');
    await expect(ui.mission.getByRole('heading', { level: 2 })).toHaveText('Almost right');
  });

  const branch = await repo.sh("git branch --list 'boxseat/*'");
  expect(await repo.sh(`git log --format='%an: %s' -2 ${branch}`)).toBe(
    'Operator: Add twice(), with a test\nOperator: Meanwhile',
  );
  expect(await repo.sh(`git diff --name-only main ${branch}`)).toBe('twice.js\ntwice.test.js');
  const fresh = await repo.sh(
    `git clone -qb ${branch} . ../fresh; cd ../fresh; cat twice.js; npm ci; npm test`,
  );
  expect(fresh).toMatch(/FACTOR[^]*pass 3/);
  registries.close();
});

test('attempts are compared, a huge file hides no other, and a refused host can be allowed', async ({
  sell,
  dir,
}) => {
  const repo = await repositoryIn(dir, { 'run.sh': 'true\n' });
  const registries = await startRegistries();
  const { ui, look, home } = await sell({
    sandbox: { allowed_hosts: [`127.0.0.1:${registries.port}`] },
  });
  const work = `seq 200000 > big.txt; chmod +x run.sh; echo small > z.txt; curl -s --noproxy '' -x "$HTTP_PROXY" ${registries.mirrors.npm}/tinydep`;
  writeFileSync(
    home.runnersFile,
    `[[runner]]\nid = "sh"\ncapability = "build-runner"\ncommand = ["sh", "{packet_file}"]\ngate = "./run.sh"\nworkspace_allowlist = ["${repo.path}"]\n`,
  );
  await ui.open('Missions');
  await ui.press('New mission');
  await ui.dialog.getByText('several attempts').click();
  await ui.dialog.getByLabel('Attempts by each').selectOption('2');
  await ui.submit({ Task: `# Count\n${work}` }, 'Start the mission');

  await ui.tab('Compare');
  await expect(ui.panel.getByRole('row', { name: /Gate green.*exit 0.*3 files/ })).toHaveCount(2, {
    timeout: 60_000,
  });
  await expect(ui.panel.getByLabel('Right: changes')).toContainText('small');
  await look('mission-compare');

  await ui.tab('Diff');
  await expect(ui.panel).toHaveText(/big\.txt.*from a plain file to an executable.*z\.txt.*small/);
  await ui.press(/big\.txt/);
  await expect(ui.panel).toContainText('too large to show whole');
  await expect(ui.panel.locator('.diff-line').first()).toBeVisible();
  expect(await ui.panel.locator('.diff-line').count()).toBeLessThan(400);

  await ui.press('Show');
  await ui.press(`Allow 127.0.0.1:${registries.port}`);
  await ui.press('Allow it', ui.dialog);
  await expect(ui.panel).toContainText('Every job may now reach');
  expect(registries.served).toEqual([]);
  await ui.press('Edit and run…');
  await ui.press('Start the mission', ui.dialog);
  await expect.poll(() => registries.served, { timeout: 60_000 }).toEqual(['/npm/tinydep']);
  registries.close();
});

test('a mission starts from a chosen branch or uncommitted work, and the agent resolves a conflict', async ({
  sell,
  dir,
}) => {
  test.slow();
  const repo = await repositoryIn(dir, { 'a.txt': 'one\n' });
  await repo.sh(`git clone -q . ../blog; git switch -qc release
    echo released > a.txt; echo check: > Makefile; git add .; git commit -qm Release
    git switch -q main; echo draft > a.txt; echo KEY=secret > .env`);
  const { ui, look, home, saved, system, resize } = await sell();
  const agent = `if grep -q 'conflicts with it in' "$0"; then sed -i '/^[<=>]/d' a.txt; else sh "$0"; fi`;
  const runner = {
    id: 'sh',
    capability: 'build-runner',
    command: ['sh', '-c', agent, '{packet_file}'],
    // A red proof has no b.txt, and so waits to be stopped.
    gate: 'test -e b.txt || sleep 600',
    workspace_allowlist: [join(dir, 'blog'), repo.path],
  };
  writeFileSync(home.runnersFile, stringify({ runner: [runner] }));
  const green = () =>
    expect(ui.mission).toContainText('Gate green, not landed', { timeout: 60_000 });
  const include = ui.dialog.getByRole('switch', { name: 'Include 1 uncommitted change' });
  await ui.open('Missions');

  await test.step('a recent repository, and a branch that the suggestion and the trial follow', async () => {
    await ui.press('New mission');
    await ui.press('shop', ui.dialog);
    await expect(ui.dialog.getByLabel('Repository')).toHaveValue(repo.path);
    await expect(include).toBeVisible();
    await ui.dialog.getByLabel('Base branch').selectOption('release');
    await expect(include).toBeHidden();
    await ui.press('Add another', ui.dialog);
    await expect(ui.dialog.last()).toContainText('From Makefile: make check');
    await ui.press('Cancel', ui.dialog.last());
    await ui.press('Edit the runner', ui.dialog);
    await ui.dialog.getByLabel('Gate', { exact: true }).fill('grep released a.txt');
    await ui.press('Try the gate', ui.dialog);
    await expect(ui.dialog.last()).toContainText('The gate passes on the last commit of release', {
      timeout: 60_000,
    });
    await ui.press('Cancel', ui.dialog.last());
    await ui.submit({ Task: '# Read\ncat a.txt; touch b.txt b.test.js' }, 'Start the mission');
    await expect(ui.panel).toContainText('released');
    await green();
  });

  await test.step('a red proof is stopped', async () => {
    await ui.tab('Grade');
    await ui.press('Run the red proof');
    await ui.panel.getByText('The red proof is running.').scrollIntoViewIfNeeded();
    await look('red-proof-running');
    await ui.press('Stop the red proof');
    await expect(ui.panel.getByRole('button', { name: 'Run the red proof' })).toBeEnabled();
    await expect(ui.page.getByRole('alert')).toHaveCount(0);
    await green();
  });

  await test.step('uncommitted changes are included, less leftovers', async () => {
    await ui.press('New mission');
    await include.check();
    await expect(include).toHaveAccessibleDescription(/^a\.txt\. The result will hold/);
    await look('compose-uncommitted');
    await ui.submit({ Task: '# Draft\ncat a.txt; touch b.txt' }, 'Start the mission');
    await expect(ui.panel).toContainText('draft');
    await green();
    await ui.tab('Summary');
    await expect(ui.panel).toHaveText(/Left out of the result\.env, local settings/);
  });

  await test.step('a conflict goes to the agent', async () => {
    await repo.sh('echo theirs > a.txt; git commit -qam Meanwhile');
    await ui.press('Land…');
    await expect(ui.dialog).toHaveText(/conflict.*a\.txt/);
    await look('landing-conflict');
    await ui.press('Let the agent resolve it', ui.dialog);
    await expect(ui.mission.getByRole('heading', { level: 2 })).toHaveText(/^Resolve/);
    await green();
    await expect(ui.mission.getByRole('button', { name: 'Edit and run…' })).toBeHidden();
    await ui.press('Land…');
    await ui.press('Land', ui.dialog);
    await expect(ui.main.getByRole('radio', { name: 'Landed 1' })).toBeVisible();
    expect(await repo.sh("git show $(git branch --list 'boxseat/*'):a.txt")).toBe('theirs\ndraft');
  });

  await test.step('imported missions are removed, and the seat’s own stay', async () => {
    const [first] = (await saved('Export letters', 'letters.jsonl')).split('\n');
    const others = ['a', 'b'].map((digit) =>
      first.replaceAll(/msn_\w{12}/g, `msn_${digit.repeat(12)}`),
    );
    writeFileSync(join(dir, 'others.jsonl'), `${others.join('\n')}\n`);
    await system.choosePath(join(dir, 'others.jsonl'));
    await ui.press('Import letters');
    // Here an open mission takes the list's place.
    await resize(900, 600);
    await ui.main.getByRole('radio', { name: 'Imported 2' }).check();
    await expect(ui.main.getByRole('region', { name: 'Mission list' })).toBeVisible();
    await ui.press('Remove all…');
    await expect(ui.dialog).toContainText('Remove 2 imported missions?');
    await look('remove-imported');
    await ui.press('Remove them', ui.dialog);
    await expect(ui.main.getByRole('radio', { name: /Imported/ })).toBeHidden();
    await expect(ui.dialog).toBeHidden();
    await expect(ui.main.getByRole('radio', { name: 'Landed 1' })).toBeVisible();
  });
});

test('stopping a market job asks first, names the pay, and keeps the work', async ({ sell }) => {
  const { ui, hire } = await sell();
  void hire(
    `Write it\n${script({ write: 'half.txt', text: 'half\n' }, { say: 'Halfway.' }, 'hang')}`,
  ).catch(() => {});
  await ui.open('Missions');
  await ui.press(/Write it/);
  await expect(ui.panel).toContainText('Halfway.');
  await expect(ui.mission).toHaveText(/Model cost so far.*against a price of 100 sats/);
  await ui.press('Stop…');
  await expect(ui.dialog).toContainText('give up its pay of 100 sats');
  await ui.press('Stop the job', ui.dialog);
  await ui.tab('Diff');
  await expect(ui.panel).toContainText('half.txt');
});
