// What the registry tests download, once, into the user's cache.
import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { mkdtemp, rename, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { digest, MAVEN_FILES } from './packages.ts';
import { PROJECTS } from './projects.ts';

const [PNPM, UV, GRADLE] = ['12.30.1', '0.12.21', '9.3.1'];

const run = (cwd: string, line: string) =>
  promisify(execFile)('sh', ['-c', line], { cwd, maxBuffer: 2 ** 26 });

export function writeFiles(dir: string, files: Record<string, string | Buffer>) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), content);
  }
}

/** The folder appears whole or not at all, so two may ask at once. */
async function cached(name: string, fill: (draft: string) => Promise<unknown>) {
  const folder = join(homedir(), '.cache/boxseat', name);
  if (existsSync(folder)) return folder;
  mkdirSync(dirname(folder), { recursive: true });
  const draft = await mkdtemp(`${folder}.draft-`);
  try {
    await fill(draft);
    await rename(draft, folder);
  } catch (error) {
    if (!existsSync(folder)) throw error;
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
  return folder;
}

/** A Maven repository with all that `mvn test` needs for the Maven project. */
export async function installMavenPlugins() {
  const { files, test } = PROJECTS.maven;
  const { stdout: version } = await run('/', 'mvn --batch-mode --version | grep "Apache Maven"');
  const name = `maven-plugins-${digest('sha256', version + files['pom.xml']).slice(0, 12)}`;
  const folder = await cached(name, (draft) => {
    writeFiles(draft, files);
    writeFiles(join(draft, 'repository'), MAVEN_FILES);
    return run(draft, `${test} -Dmaven.repo.local=repository`);
  });
  return join(folder, 'repository');
}

/** Each gives a folder, with the program in its `bin`. */
export const INSTALLERS = {
  pnpm: () =>
    cached(`pnpm-${PNPM}`, (draft) =>
      run(draft, `npm install --global --prefix . --allow-scripts=pnpm pnpm@${PNPM}`),
    ),
  uv: () =>
    cached(`uv-${UV}`, (draft) => run(draft, `python3 -m pip install --target . uv==${UV}`)),
  /** Without conda's own JDK. */
  gradle: () =>
    cached(`gradle-${GRADLE}`, (draft) =>
      run(
        draft,
        `micromamba create --yes --no-deps --prefix "$PWD/conda" --channel conda-forge gradle=${GRADLE} &&
          mv "$(dirname "$(dirname "$(readlink -f conda/bin/gradle)")")"/* . && rm -rf conda`,
      ),
    ),
};
