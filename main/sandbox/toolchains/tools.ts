/** A program that is looked for by name, listed with its version, and tried by the doctor. */
export interface Tool {
  program: string;
  label: string;
  /** Programs of one family are switched on and off together. */
  family: string;
  /** Programs that come with it, and are not listed. */
  companions?: string[];
  versionArgs?: string[];
  /** A shell line that builds a tiny program and runs it. The program prints 42. */
  trial?: string;
  /** What its working lets the seat advertise (V2.17). */
  capability?: string;
}

const write = (file: string, text: string) => `printf '%s\\n' '${text}' > ${file}`;
const script = (file: string, text: string, runner: string) =>
  `${write(file, text)} && ${runner} ${file}`;
const alone = (program: string, label = program, more: Partial<Tool> = {}): Tool => ({
  program,
  label,
  family: program,
  ...more,
});

export const TOOLS: Tool[] = [
  alone('node', 'Node', {
    trial: script('main.js', 'console.log(6 * 7)', 'node'),
    capability: 'node',
  }),
  alone('npm', 'npm', { family: 'node', companions: ['npx', 'corepack'] }),
  alone('pnpm', 'pnpm', { companions: ['pnpx'] }),
  alone('yarn', 'Yarn', { companions: ['yarnpkg'] }),
  alone('bun', 'Bun', {
    companions: ['bunx'],
    trial: script('main.ts', 'console.log(6 * 7)', 'bun run'),
  }),
  alone('deno', 'Deno', { trial: script('main.ts', 'console.log(6 * 7)', 'deno run') }),
  alone('python3', 'Python', {
    family: 'python',
    companions: ['python', 'pip', 'pip3', 'pytest', 'tox', 'nox'],
    trial: script('main.py', 'print(6 * 7)', 'python3'),
    capability: 'python',
  }),
  alone('uv', 'uv', { companions: ['uvx'] }),
  alone('poetry', 'Poetry'),
  alone('conda', 'conda', { companions: ['mamba'] }),
  alone('micromamba', 'micromamba', { family: 'conda' }),
  alone('cargo', 'Rust', {
    family: 'rust',
    companions: ['rustc', 'rustdoc', 'rustup', 'rustfmt', 'cargo-fmt', 'cargo-clippy'],
    trial: [
      'mkdir src',
      `printf '[package]\\nname = "trial"\\nversion = "0.1.0"\\n' > Cargo.toml`,
      write('src/main.rs', 'fn main() { println!("{}", 6 * 7); }'),
      'cargo run --quiet --offline',
    ].join(' && '),
    capability: 'rust',
  }),
  alone('go', 'Go', {
    companions: ['gofmt'],
    versionArgs: ['version'],
    trial: script('main.go', 'package main; func main() { println(6 * 7) }', 'go run'),
  }),
  alone('javac', 'Java', {
    family: 'java',
    companions: ['java', 'jar'],
    versionArgs: ['-version'],
    trial: [
      write(
        'Main.java',
        'class Main { public static void main(String[] a) { System.out.println(6 * 7); } }',
      ),
      'javac Main.java && java -cp . Main',
    ].join(' && '),
  }),
  alone('mvn', 'Maven', { family: 'maven' }),
  alone('gradle', 'Gradle'),
  alone('ruby', 'Ruby', {
    companions: ['gem', 'bundle', 'rake'],
    trial: script('main.rb', 'puts 6 * 7', 'ruby'),
  }),
];

export const toolsAmong = (programs: Record<string, string>) =>
  TOOLS.filter(({ program }) => program in programs);

const HOW_TO_INSTALL: Record<string, string> = {
  node: 'Node',
  python: 'Python 3',
  rust: 'Rust (with rustup)',
};
export const CAPABILITIES = Object.keys(HOW_TO_INSTALL);

/** What the operator does so that the seat gains these capabilities. */
export function installAdvice(capabilities: string[]): string {
  const names = capabilities.flatMap((capability) => HOW_TO_INSTALL[capability] ?? []);
  if (names.length === 0) return 'Only node, python and rust can be advertised.';
  const what = new Intl.ListFormat('en').format(names);
  return `Install ${what} on this computer or in the job image, check that it is on under Settings, Toolchains, and run the doctor.`;
}
