import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { lacks } from '../support/needs.ts';
import { publicRepo } from '../support/public-repo.ts';
import { cannotRunReference, installReference } from '../support/reference/install.ts';
import { inLoopbackNamespace } from '../support/reference/namespace.ts';
import { PROJECTS, startRegistries } from '../support/registries/registries.ts';
import { sellingSeat } from '../support/selling.ts';
import { operatorWithToolchains, REPORT, testingTask } from './contribution.ts';

const SENTINEL = 'MAXPLAYER_EXECUTION_SENTINEL';
const NEEDS = {
  bwrap: 'bubblewrap',
  cargo: 'cargo',
  go: 'golang-go',
  python3: 'python3-venv',
  mvn: 'maven',
  javac: 'default-jdk-headless',
};

describe.skipIf(lacks(NEEDS))('a contribution in the default sandbox', { timeout: 600_000 }, () => {
  test.each([
    ['Rust', 'cargo', /test result: ok\. 1 passed/, ['Cargo.lock']],
    ['Go', 'go', /^ok\s+project/m, []],
    ['Python', 'pip', /Ran 1 test/, []],
    ['Node', 'npm', /node answer\.test\.js/, ['package-lock.json']],
    ['Java', 'maven', /Tests run: 1, Failures: 0/, []],
  ])(
    'in %s installs a dependency, runs the tests, delivers no leftovers and is paid',
    async (_language, manager, summary, lockFiles) => {
      const registries = await startRegistries({ mavenPlugins: manager === 'maven' });
      onTestFinished(() => registries.close());
      const seat = await sellingSeat(
        { sandbox: { mirrors: registries.mirrors } },
        { nodeOptions: { env: operatorWithToolchains() } },
      );
      const { files, test: command } = PROJECTS[manager];
      const contribution = await publicRepo(seat.market.server, files);
      const sale = await seat.sell({ task: testingTask(command), contribution });
      expect(sale.read(REPORT)).toMatch(/exit 0\n$/);
      expect(sale.read(REPORT)).toMatch(summary);
      expect(registries.served.join()).toContain('tinydep');
      expect(new Set(sale.files())).toEqual(
        new Set([...Object.keys(files), ...lockFiles, REPORT, SENTINEL]),
      );
      expect(sale.purchase.state).toBe('paid');
    },
  );

  test.skipIf(cannotRunReference())('in Rust is paid by the reference buyer', async () => {
    await installReference();
    const scenario = join(import.meta.dirname, 'reference.fixture.ts');
    const env = operatorWithToolchains();
    const { report, ...paid } = await inLoopbackNamespace(scenario, 'buyRustContribution', env);
    expect(report).toMatch(/test result: ok\. 1 passed[^]*\nexit 0$/);
    expect(paid).toEqual({ capabilities: ['node', 'python', 'rust'], redeemedSats: 100 });
  });
});
