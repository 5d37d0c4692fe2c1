// What a job's package managers and build tools are told: where the caches, the mirrors and the
// proxy are, whom to trust, and how much memory there is.
import { availableParallelism } from 'node:os';
import type { Limits, Mirrors, SandboxConfig } from '../api/views/config.ts';
import { asJavaKeyStore, asPem, KEY_STORE_PASSWORD } from './network/authorities.ts';
import type { CacheFolders, CacheLink, HomeContents } from './supervisor/home-contents.ts';

/** A job's own servers. Servers often print 0.0.0.0 as their address, and tests then use it. */
const OWN_HOSTS = ['localhost', '127.0.0.1', '::1', '0.0.0.0', 'box', '.localhost'];
const OWN_HOSTS_FOR_JAVA = 'localhost|*.localhost|127.*|[::1]|0.0.0.0|box';
const PEM_FILE = '.config/authorities.pem';
const KEY_STORE_FILE = '.config/authorities.jks';
const PEM_VARIABLES = [
  'SSL_CERT_FILE',
  'NODE_EXTRA_CA_CERTS',
  'PIP_CERT',
  'REQUESTS_CA_BUNDLE',
  'CARGO_HTTP_CAINFO',
  'CURL_CA_BUNDLE',
  'GIT_SSL_CAINFO',
  'NIX_SSL_CERT_FILE',
];
/** What one compiler process commonly needs. */
const RUSTC_MB = 1024;
const GO_COMPILE_MB = 512;

export interface ToolPlaces {
  homeDir: string;
  tempDir: string;
  /** Absent in a buyer's own image, whose tools keep the places that the image gave them. */
  caches?: CacheFolders;
}

export interface ToolSettings {
  /** Written once, before the box's first command. */
  home: HomeContents;
  /** `${HTTP_PROXY}` and `${HTTP_PROXY:port}` are filled in when the proxy's port is open. */
  variables(proxied: boolean): Record<string, string>;
}

interface Part {
  files?: HomeContents['files'];
  env?: Record<string, string>;
  java?: string[];
}

/** For a box with no lasting cache. */
export function cachesInHome(homeDir: string): CacheFolders {
  return { shared: `${homeDir}/.cache`, exclusive: `${homeDir}/.cache` };
}

const folderLink = (path: string, cache: CacheLink['cache'], name: string) => ({
  path,
  cache,
  name,
  isFolder: true,
});

/** These tools keep settings and logins beside their caches, and only the caches are to last. */
const CACHE_LINKS: CacheLink[] = [
  folderLink('.cargo/registry', 'shared', 'cargo-registry'),
  folderLink('.cargo/git', 'shared', 'cargo-git'),
  // Cargo's locks must be shared along with what they guard.
  ...['.package-cache', '.package-cache-mutate', '.global-cache'].map((name) => ({
    ...folderLink(`.cargo/${name}`, 'shared', `cargo${name}`),
    isFolder: false,
  })),
  // Maven takes no locks, and Gradle's need a loopback that both holders share.
  folderLink('.m2/repository', 'exclusive', 'maven'),
  folderLink('.m2/wrapper', 'exclusive', 'maven-wrapper'),
  folderLink('.gradle/caches', 'exclusive', 'gradle'),
  folderLink('.gradle/wrapper', 'exclusive', 'gradle-wrapper'),
];

function cachePart({ shared, exclusive }: CacheFolders, homeDir: string): Part {
  const pnpmSettings = `store-dir=${shared}/pnpm-store\n`;
  return {
    env: {
      XDG_CACHE_HOME: shared,
      npm_config_cache: `${shared}/npm`,
      pnpm_config_store_dir: `${shared}/pnpm-store`,
      YARN_GLOBAL_FOLDER: `${shared}/yarn-global`,
      BUN_INSTALL_CACHE_DIR: `${shared}/bun`,
      PIP_CACHE_DIR: `${shared}/pip`,
      UV_CACHE_DIR: `${shared}/uv`,
      // A hard link cannot cross into the work folder, and would let an edit there reach the cache.
      UV_LINK_MODE: 'copy',
      GOMODCACHE: `${shared}/go-modules`,
      GOCACHE: `${shared}/go-build`,
      CARGO_HOME: `${homeDir}/.cargo`,
      // All of ./target, since many tests look for their program beside their own executable.
      ...(exclusive !== shared && { CARGO_TARGET_DIR: `${exclusive}/cargo-target` }),
      GRADLE_USER_HOME: `${homeDir}/.gradle`,
    },
    // Before version 11 pnpm reads npm's variables, and npm warns of one that it does not know.
    files: { '.config/pnpm/rc': pnpmSettings, 'Library/Preferences/pnpm/rc': pnpmSettings },
  };
}

/** Like Maven's `central`, it stands in for the public repository and leaves a project's others. */
function gradleMirror(url: string): string {
  return `def redirect = { repositories ->
  repositories.withType(MavenArtifactRepository).all { repository ->
    if (repository.name ==~ /MavenRepo\\d*/) {
      repository.url = '${url}'
      if (repository.hasProperty('allowInsecureProtocol')) repository.allowInsecureProtocol = true
    }
  }
}
settingsEvaluated { settings ->
  redirect(settings.pluginManagement.repositories)
  if (settings.hasProperty('dependencyResolutionManagement')) {
    redirect(settings.dependencyResolutionManagement.repositories)
  }
}
allprojects {
  redirect(buildscript.repositories)
  redirect(repositories)
}
`;
}

/** The settings check that an address holds nothing that these files would need escaped. */
const MIRROR_PARTS: Record<keyof Mirrors, (url: string) => Part> = {
  npm: (url) => ({
    env: {
      npm_config_registry: `${url}/`,
      pnpm_config_registry: `${url}/`,
      YARN_NPM_REGISTRY_SERVER: url,
      COREPACK_NPM_REGISTRY: url,
    },
  }),
  pypi: (url) => ({
    env: {
      PIP_INDEX_URL: `${url}/`,
      UV_DEFAULT_INDEX: `${url}/`,
      ...(url.startsWith('http:') && { PIP_TRUSTED_HOST: new URL(url).host }),
    },
  }),
  go: (url) => ({ env: { GOPROXY: url } }),
  cargo: (url) => ({
    files: {
      '.cargo/config.toml': `[source.crates-io]\nreplace-with = "mirror"\n\n[source.mirror]\nregistry = "sparse+${url}/"\n`,
    },
  }),
  maven: (url) => ({
    files: {
      '.m2/settings.xml': `<settings><mirrors><mirror><id>central</id><mirrorOf>central</mirrorOf><url>${url}</url></mirror></mirrors></settings>\n`,
      '.gradle/init.d/mirror.gradle': gradleMirror(url),
    },
  }),
};

function trustPart(authorities: Buffer[], homeDir: string): Part {
  return {
    env: Object.fromEntries(PEM_VARIABLES.map((name) => [name, `${homeDir}/${PEM_FILE}`])),
    java: [
      `-Djavax.net.ssl.trustStore=${homeDir}/${KEY_STORE_FILE}`,
      '-Djavax.net.ssl.trustStoreType=JKS',
      `-Djavax.net.ssl.trustStorePassword=${KEY_STORE_PASSWORD}`,
    ],
    files: {
      [PEM_FILE]: asPem(authorities),
      [KEY_STORE_FILE]: { base64: asJavaKeyStore(authorities).toString('base64') },
    },
  };
}

/** Build tools size themselves by the whole computer, and would pass the job's limit on a big one. */
export function memoryPart({ memory_mb }: Limits, cores = availableParallelism()): Part {
  const fitting = (eachMb: number) => Math.max(1, Math.floor(memory_mb / eachMb));
  return {
    env: {
      ...(fitting(RUSTC_MB) < cores && { CARGO_BUILD_JOBS: String(fitting(RUSTC_MB)) }),
      ...(fitting(GO_COMPILE_MB) < cores && { GOFLAGS: `-p=${fitting(GO_COMPILE_MB)}` }),
    },
    // A build often runs two JVMs: its own, and one for the tests.
    java: [`-XX:MaxRAM=${memory_mb}m`, '-XX:MaxRAMPercentage=40'],
  };
}

function placePart({ homeDir, tempDir }: ToolPlaces): Part {
  return {
    env: {
      // A daemon would keep its locks from the box's other commands, which have other loopbacks.
      GRADLE_OPTS: '-Dorg.gradle.daemon=false',
      // Chromium's own sandbox cannot start inside another.
      PUPPETEER_DANGEROUS_NO_SANDBOX: 'true',
    },
    // The JVM ignores HOME and TMPDIR.
    java: [`-Duser.home=${homeDir}`, `-Djava.io.tmpdir=${tempDir}`],
  };
}

/** For the tools that ignore `HTTPS_PROXY`. */
const PROXY_PART: Part = {
  env: {
    NO_PROXY: OWN_HOSTS.join(),
    no_proxy: OWN_HOSTS.join(),
    NODE_USE_ENV_PROXY: '1',
    YARN_HTTP_PROXY: '${HTTP_PROXY}',
    YARN_HTTPS_PROXY: '${HTTP_PROXY}',
  },
  java: [
    ...['http', 'https'].flatMap((scheme) => [
      `-D${scheme}.proxyHost=127.0.0.1`,
      `-D${scheme}.proxyPort=\${HTTP_PROXY:port}`,
    ]),
    `-Dhttp.nonProxyHosts=${OWN_HOSTS_FOR_JAVA}`,
    // Maven 3.9 and 4 read those only when told to.
    '-Daether.connector.http.useSystemProperties=true',
    '-Daether.transport.apache.useSystemProperties=true',
  ],
};

function merged<Value>(tables: (Record<string, Value> | undefined)[]): Record<string, Value> {
  return Object.fromEntries(tables.flatMap((table) => Object.entries(table ?? {})));
}

export function toolSettings(
  places: ToolPlaces,
  { mirrors, limits }: Pick<SandboxConfig, 'mirrors' | 'limits'>,
  authorities: Buffer[] | undefined,
): ToolSettings {
  const kinds = Object.keys(MIRROR_PARTS) as (keyof Mirrors)[];
  const parts = [
    placePart(places),
    memoryPart(limits),
    places.caches ? cachePart(places.caches, places.homeDir) : {},
    authorities ? trustPart(authorities, places.homeDir) : {},
    ...kinds.map((kind) => (mirrors[kind] ? MIRROR_PARTS[kind](mirrors[kind]) : {})),
  ];
  return {
    home: {
      files: merged(parts.map((part) => part.files)),
      caches: places.caches && { folders: places.caches, links: CACHE_LINKS },
    },
    variables(proxied) {
      const used = proxied ? [...parts, PROXY_PART] : parts;
      const java = used.flatMap((part) => part.java ?? []);
      const quoted = java.map((option) => (/[\s']/.test(option) ? `"${option}"` : option));
      return { ...merged(used.map((part) => part.env)), JAVA_TOOL_OPTIONS: quoted.join(' ') };
    },
  };
}
