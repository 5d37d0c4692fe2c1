import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { PRESETS } from '../../main/agents/presets.ts';
import { testAgentArgv } from '../support/test-agent.ts';

/** An npm registry on loopback, for the home `dir`. Its Claude adapter is the test agent. */
export async function startRegistry(dir: string) {
  const { adapter, argv } = PRESETS.get('claude');
  const manifest = {
    name: adapter.name,
    version: adapter.version,
    bin: { [argv[0]]: 'agent.mjs' },
  };
  const [, program] = testAgentArgv();
  mkdirSync(join(dir, 'package'));
  writeFileSync(join(dir, 'package/package.json'), JSON.stringify(manifest));
  const source = `#!/usr/bin/env node\n${readFileSync(program, 'utf8')}`;
  writeFileSync(join(dir, 'package/agent.mjs'), source);
  const tarball = execFileSync('tar', ['-cz', 'package'], { cwd: dir });

  const server = createServer(({ url }, response) => {
    const release = { ...manifest, dist: { tarball: `${origin}/adapter.tgz` } };
    const listing = { name: adapter.name, versions: { [adapter.version]: release } };
    response.end(url.endsWith('.tgz') ? tarball : JSON.stringify(listing));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;
  writeFileSync(join(dir, '.npmrc'), `registry=${origin}\nupdate-notifier=false\n`);
  return server;
}
