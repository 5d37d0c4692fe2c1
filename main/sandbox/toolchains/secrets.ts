import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';

/** Where tools keep credentials and private settings, relative to the folder they are installed in. */
const IN_INSTALLATION = `etc .env .git .netrc .npmrc npmrc lib/node_modules/npm/npmrc .yarnrc
  .yarnrc.yml bunfig.toml .bunfig.toml pip.conf .pypirc uv.toml uv-receipt.toml .condarc condarc
  condarc.d .mambarc conda-meta pkgs credentials credentials.toml config.toml settings.xml
  settings-security.xml conf/settings.xml conf/management/jmxremote.password gradle.properties
  init.d packages/pkg`.split(/\s+/);

/** The same, relative to the operator's home. One may be a link into a folder that is shown. */
const IN_HOME = `.npmrc .yarnrc.yml .bunfig.toml .netrc .pypirc .condarc .cargo/credentials.toml
  .cargo/config.toml .m2/settings.xml .gradle/gradle.properties .config/pip/pip.conf .config/go/env
  .config/uv/uv.toml .config/mise/config.toml`.split(/\s+/);

/** Looked for at each launch, since `npm login` or `pip config` can add one at any time. */
export function secretsIn(installations: string[], home: string): string[] {
  // Everyone on a computer can read the Nix store, so no secret is kept there.
  const paths = installations
    .filter((folder) => !folder.startsWith('/nix/store/'))
    .flatMap((folder) => IN_INSTALLATION.map((name) => join(folder, name)))
    .concat(IN_HOME.map((name) => join(home, name)));
  const real = paths.filter((path) => existsSync(path)).map((path) => realpathSync(path));
  // People link a settings file to /dev/null to switch it off.
  return [...new Set(real)].filter((path) => !path.startsWith('/dev/'));
}
