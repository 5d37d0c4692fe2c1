// What must hold whichever environment a base declares, proved on real Nix and real Podman.
import { chmodSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { startModelServer } from '../../../e2e/support/model-server.ts';
import { lacks } from '../../../e2e/support/needs.ts';
import { sha256Hex } from '../../protocol/hashes.ts';
import { KEY } from '../../../e2e/fixtures/sandbox.fixture.ts';
import {
  declare,
  flakeFiles,
  JOB_HASH,
  pinnedTestImage,
  testChecks,
  TREE,
} from '../../../e2e/fixtures/checks.fixture.ts';
import { DECLARATION_PATH } from '../../protocol/declaration.ts';

const backends = [
  {
    kind: 'nix-flake',
    needs: { nix: 'nix-bin', bwrap: 'bubblewrap' },
    pin: async () => {
      const files = flakeFiles();
      return { files, ref: `sha256:${sha256Hex(files['flake.lock'])}` };
    },
  },
  {
    kind: 'container-image',
    needs: { podman: 'podman', runc: 'runc' },
    pin: async () => {
      const image = await pinnedTestImage();
      return { env: { image }, ref: image };
    },
  },
];

for (const { kind, needs, pin } of backends) {
  describe.skipIf(lacks(needs))(kind, () => {
    async function declared(checks, keys = {}, files = {}) {
      const seat = testChecks({ runtime: 'runc', ...keys });
      const pinned = await pin();
      const steps = typeof checks === 'function' ? checks(seat) : checks;
      const base = { ...pinned.files, ...declare({ kind, ...pinned.env }, steps), ...files };
      return { ...seat, ...pinned, base, suite: await seat.open(base) };
    }

    test('[9.2 attestation accepts] a pass gives the same bytes on every run, each on a fresh tree', async () => {
      const commands = [
        ['test', '-f', 'built'],
        ['./bin/check', 'é "x"'],
      ];
      const { suite, base, ref, home, output } = await declared(
        { prepare: ['test ! -e built && touch built'], commands },
        {},
        {
          'bin/check': (path) => {
            writeFileSync(path, '#!/bin/sh\ndate +%N; cat link; test "$(id -u)" != 0');
            chmodSync(path, 0o755);
          },
          'long name/é.txt': `${'x'.repeat(700_000)}the end\n`,
          link: (path) => symlinkSync('long name/é.txt', path),
        },
      );
      const attestation = [
        `maxplayer-checks-attestation/v1 job-hash=${JOB_HASH}`,
        `raw-tree: ${TREE}`,
        `declaration: ${sha256Hex(base[DECLARATION_PATH])}`,
        `env-kind: ${kind}`,
        `env-ref: ${ref}`,
        'net: denied',
        'check[0]: ["test","-f","built"] exit=0',
        'check[1]: ["./bin/check","é \\"x\\""] exit=0',
        'verdict: pass\n',
      ].join('\n');
      expect(await suite.run()).toEqual({ verdict: 'pass', attestation });
      expect(await suite.run()).toEqual({ verdict: 'pass', attestation });
      expect(output()).toContain('xthe end\n');
      await suite.close();
      expect(readdirSync(home.workDir)).toEqual(['job']);
    });

    test('[9.2 attestation refuses] a failing tree gets none, whatever its own declaration says', async () => {
      const { suite, output } = await declared({
        commands: ['echo missing >&2; exit 7', 'echo later'],
      });
      expect(await suite.run(declare({ kind }, { commands: ['true'] }))).toEqual({
        verdict: 'fail',
        reason: { code: 'checks_failed', sentence: expect.stringContaining('status 7') },
        argv: ['sh', '-c', 'echo missing >&2; exit 7'],
        exitCode: 7,
        outputTail: expect.stringContaining('missing\n'),
      });
      expect(output()).not.toMatch(/later|indeterminate/);
    });

    test('[9.3 outcome refuses] a signal is no failure of the tree: it is tried three times', async () => {
      const { suite, output } = await declared({ commands: ['kill -KILL $$'] });
      expect(await suite.run()).toMatchObject({
        verdict: 'indeterminate',
        reason: { code: 'check_signal' },
      });
      expect(output().match(/^indeterminate: .*SIGKILL/gm)).toHaveLength(3);
    });

    test("[9.1 network refuses] no step reaches the host's servers or files, and checks have no way out", async () => {
      const server = await startModelServer((response) => response.end());
      const get = `const ask = (via) => require('http').get(via, { path: '${server.url}/', agent: false })
        .on('response', (reply) => console.log(process.argv[1], 'answered', reply.resume().statusCode))
        .on('error', (error) => console.log(process.argv[1], error.code));
        for (const via of ['${server.url}', process.env.http_proxy]) if (via) ask(via)`;
      const { suite, output } = await declared(({ home, user }) => {
        writeFileSync(`${user}/notes.txt`, 'private notes');
        return {
          prepare: [['node', '-e', get, 'early']],
          commands: [
            ['node', '-e', get, 'late'],
            ['cat', home.keyFile, `${user}/notes.txt`],
          ],
        };
      });
      expect((await suite.run()).outputTail.match(/No such file/g)).toHaveLength(2);
      expect(
        output()
          .match(/^(early|late) .*/gm)
          .sort(),
      ).toEqual(['early ECONNREFUSED', 'early answered 403', 'late ECONNREFUSED']);
      expect(server.requests).toEqual([]);
      expect(output()).not.toMatch(new RegExp(`${KEY}|private notes`));
    });

    test('a stop ends the run and leaves nothing', async () => {
      const { suite, stop, output, home } = await declared({
        commands: ['echo $((6*7)); sleep 600'],
      });
      const running = suite.run();
      await expect.poll(output).toContain('42\n');
      stop.abort(new Error('Stopped by the test.'));
      await expect(running).rejects.toThrow('Stopped by the test.');
      await suite.close();
      expect(readdirSync(home.workDir)).toEqual(['job']);
    });
  });
}
