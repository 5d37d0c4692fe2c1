// The first program in a new network namespace. See `inLoopbackNamespace`.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { findProgram } from '../needs.ts';
import { Stage } from './stage.ts';

const [dir, file, name, input] = process.argv.slice(2);
execFileSync(findProgram('ip'), ['link', 'set', 'lo', 'up']);
const stage = new Stage(dir);

async function finish(code: number) {
  await stage.close();
  process.exit(code);
}

// Standard input closes when the process that started this one is gone.
process.stdin.resume().on('close', () => void finish(1));

try {
  const scenario = (await import(file))[name];
  const result = await scenario(stage, JSON.parse(input));
  writeFileSync(join(dir, 'result.json'), JSON.stringify(result ?? null));
  await finish(0);
} catch (error) {
  await new Promise((written) =>
    process.stderr.write(`${inspect(error)}\n${stage.outputs()}`, written),
  );
  await finish(1);
}
