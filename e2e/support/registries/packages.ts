// One library, `tinydep`, as each kind of registry serves it. Its `answer` is 42.
import { createHash } from 'node:crypto';
import { tarball, zip } from './archives.ts';

export const digest = (kind: string, bytes: string | Buffer, encoding: 'hex' | 'base64' = 'hex') =>
  createHash(kind).update(bytes).digest(encoding);

function npm(origin: string) {
  const manifest = { name: 'tinydep', version: '1.0.0' };
  const archive = tarball({
    'package/package.json': JSON.stringify(manifest),
    'package/index.js': 'exports.answer = () => 42;\n',
  });
  const path = '/npm/tinydep/-/tinydep-1.0.0.tgz';
  const dist = {
    tarball: origin + path,
    integrity: `sha512-${digest('sha512', archive, 'base64')}`,
  };
  const time = '2020-01-01T00:00:00.000Z';
  return {
    [path]: archive,
    '/npm/tinydep': JSON.stringify({
      name: 'tinydep',
      'dist-tags': { latest: '1.0.0' },
      versions: { '1.0.0': { ...manifest, dist } },
      time: { modified: time, '1.0.0': time },
    }),
  };
}

function pypi() {
  const info = 'tinydep-1.0.0.dist-info';
  const files = {
    'tinydep.py': 'def answer():\n    return 42\n',
    [`${info}/METADATA`]: 'Metadata-Version: 2.1\nName: tinydep\nVersion: 1.0.0\n',
    [`${info}/WHEEL`]: 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n',
  };
  const record = [...Object.keys(files), `${info}/RECORD`].map((path) => `${path},,\n`).join('');
  const wheel = zip({ ...files, [`${info}/RECORD`]: record });
  const name = 'tinydep-1.0.0-py3-none-any.whl';
  return {
    [`/pypi/files/${name}`]: wheel,
    '/pypi/simple/tinydep/': `<!DOCTYPE html><a href="../../files/${name}#sha256=${digest('sha256', wheel)}">${name}</a>`,
  };
}

function cargo(origin: string) {
  const crate = tarball({
    'tinydep-1.0.0/Cargo.toml':
      '[package]\nname = "tinydep"\nversion = "1.0.0"\nedition = "2021"\n',
    'tinydep-1.0.0/src/lib.rs': 'pub fn answer() -> i32 { 42 }\n',
  });
  const entry = { name: 'tinydep', vers: '1.0.0', deps: [], features: {}, yanked: false };
  return {
    '/cargo/config.json': JSON.stringify({ dl: `${origin}/cargo/crates` }),
    '/cargo/ti/ny/tinydep': `${JSON.stringify({ ...entry, cksum: digest('sha256', crate) })}\n`,
    '/cargo/crates/tinydep/1.0.0/download': crate,
  };
}

const GO_MODULE = 'example.test/tinydep';
const GO_MOD = `module ${GO_MODULE}\n\ngo 1.19\n`;
const GO_FILES = {
  [`${GO_MODULE}@v1.0.0/go.mod`]: GO_MOD,
  [`${GO_MODULE}@v1.0.0/tinydep.go`]: 'package tinydep\n\nfunc Answer() int { return 42 }\n',
};

function goHash(files: Record<string, string>) {
  const lines = Object.entries(files).map(([path, text]) => `${digest('sha256', text)}  ${path}\n`);
  return `h1:${digest('sha256', lines.join(''), 'base64')}`;
}

/** With it, Go asks no checksum database. */
export const GO_SUM = `${GO_MODULE} v1.0.0 ${goHash(GO_FILES)}
${GO_MODULE} v1.0.0/go.mod ${goHash({ 'go.mod': GO_MOD })}
`;

function go() {
  const versions = `/go/${GO_MODULE}/@v`;
  return {
    [`${versions}/list`]: 'v1.0.0\n',
    [`${versions}/v1.0.0.info`]: '{"Version":"v1.0.0"}',
    [`${versions}/v1.0.0.mod`]: GO_MOD,
    [`${versions}/v1.0.0.zip`]: zip(GO_FILES),
  };
}

export const pom = (name: string, more = '') => `<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>test.example</groupId><artifactId>${name}</artifactId><version>1.0.0</version>
  ${more}
</project>
`;

/** The jar holds the answer as a resource, so that making it needs no compiler. */
export const MAVEN_FILES = {
  'test/example/tinydep/1.0.0/tinydep-1.0.0.pom': pom('tinydep'),
  'test/example/tinydep/1.0.0/tinydep-1.0.0.jar': zip({ 'tinydep.properties': 'answer=42\n' }),
  'test/example/parent/1.0.0/parent-1.0.0.pom': pom('parent', '<packaging>pom</packaging>'),
};

/** By path. */
export function packages(origin: string): Record<string, string | Buffer> {
  const maven = Object.entries(MAVEN_FILES).map(([path, bytes]) => [`/maven/${path}`, bytes]);
  return { ...npm(origin), ...pypi(), ...cargo(origin), ...go(), ...Object.fromEntries(maven) };
}
