import { globSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build } from 'rolldown';
import { root } from './shell.js';

/**
 * Bundles each `*.helper.ts` into one file in out/helpers. Helpers run inside sandboxes, which
 * can then be shown that one file and none of the app.
 */
export default async function buildHelpers() {
  const outDir = join(root, 'out', 'helpers');
  mkdirSync(outDir, { recursive: true });
  for (const source of globSync('main/**/*.helper.ts', { cwd: root })) {
    const { output } = await build({
      cwd: root,
      input: source,
      platform: 'node',
      write: false,
      output: { format: 'esm', codeSplitting: false, comments: false },
    });
    const target = join(outDir, `${basename(source, '.helper.ts')}.mjs`);
    // A running job may be reading the old file.
    writeFileSync(`${target}.${process.pid}`, output[0].code);
    renameSync(`${target}.${process.pid}`, target);
  }
}
