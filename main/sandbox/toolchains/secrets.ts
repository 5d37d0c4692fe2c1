import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';

/** Where tools keep credentials and private settings, relative to the folder they are installed in. */
const IN_INSTALLATION = `etc .env .git .netrc .npmrc npmrc lib/node_modules/npm/npmrc .yarnrc
  .yarnrc.yml bunfig.toml .bunfig.toml pip.conf .pypirc uv.toml uv-receipt.toml .condarc condarc
  condarc.d .mambarc conda-meta credentials credentials.toml config.toml settings.xml
  settings-security.xml conf/settings.xml conf/management/jmxremote.password gradle.properties
  init.d packages/pkg`.split(/\s+/);

/** The same, relative to the operator's home. Only the self-test needs them: none is ever shown. */
export const IN_HOME =
  `.npmrc .yarnrc.yml .bunfig.toml .netrc .pypirc .condarc .cargo/credentials.toml
  .cargo/config.toml .m2/settings.xml .gradle/gradle.properties .config/pip/pip.conf .config/go/env
  .config/uv/uv.toml .config/mise/config.toml`.split(/\s+/);

/** Looked for at each launch, since `npm login` or `pip config` can add one at any time. */
export function secretsIn(installations: string[]): string[] {
  const paths = installations.flatMap((folder) =>
    IN_INSTALLATION.map((name) => join(folder, name)),
  );
  return [...new Set(paths.filter((path) => existsSync(path)).map((path) => realpathSync(path)))];
}
