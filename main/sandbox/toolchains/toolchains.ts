import { existsSync, readFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { ToolchainListing } from '../../api/views/toolchains.ts';
import { writeFileDurably } from '../../platform/files.ts';
import { Listeners } from '../../platform/listeners.ts';
import { realOrSame } from '../../platform/paths.ts';
import { messageOf } from '../../platform/problem.ts';
import { runProgram } from '../../platform/process.ts';
import { operatorHome } from '../private-paths.ts';
import type { Sandbox, SandboxContext } from '../sandbox.ts';
import { discover, type Search, type Toolchain } from './discover.ts';
import { type JobTools, jobTools } from './job-tools.ts';
import { askLoginShell, locationsIn } from './login-shell.ts';
import { searchPath } from './search-path.ts';
import { type Tool, TOOLS, toolsAmong } from './tools.ts';
import { type Trial, type TrialOptions, tryTools, versionArgs, versionIn } from './trials.ts';

const VERSION_TIMEOUT_MS = 30_000;
const IMAGE_ID = 'image';
/** Keeps version commands from downloading a toolchain. */
const STAY_OFFLINE = {
  COREPACK_ENABLE_NETWORK: '0',
  RUSTUP_AUTO_INSTALL: '0',
  GOTOOLCHAIN: 'local',
};

/** It downloads its package manager when first used, so it cannot be tried offline. */
const isCorepackShim = (program = '') => realOrSame(program).includes('/corepack/');

/** The operator's toolchains: what was found, what a job gets of it, and what works there. */
export class Toolchains {
  readonly #context: SandboxContext;
  readonly #sandbox: () => Pick<Sandbox, 'mode' | 'open'>;
  readonly #changes = new Listeners();
  /** Called when the capabilities change. */
  readonly onChange = this.#changes.add;
  #search: Promise<Search> | undefined;
  #found: { search: Search; added: string[]; toolchains: Toolchain[] } | undefined;
  #versions = new Map<string, Promise<string | undefined>>();
  #capabilities: string[] = [];
  /** The latest proof of capabilities, and what it began with. */
  #proof: { signal: AbortSignal | undefined; choices: string } | undefined;

  constructor(context: SandboxContext, sandbox: () => Pick<Sandbox, 'mode' | 'open'>) {
    this.#context = context;
    this.#sandbox = sandbox;
  }

  /** Jobs run in an image, which has toolchains of its own. */
  get inImage(): boolean {
    return ['docker', 'kubernetes'].includes(this.#sandbox().mode);
  }

  async forJob(): Promise<JobTools> {
    const all = await this.#all();
    return jobTools(
      all.filter((each) => this.#isOn(each)),
      all.filter((each) => !this.#isOn(each)),
    );
  }

  /** A line for the agent's prompt. Empty when nothing is known. */
  async describe(): Promise<string> {
    if (this.inImage) return '';
    const programs = toolsAmong((await this.forJob()).programs).map(({ program }) => program);
    if (programs.length === 0) return '';
    const ofCargo = programs.includes('cargo')
      ? ' If $CARGO_TARGET_DIR is set, cargo builds there and not in ./target.'
      : '';
    return `These are on PATH: ${programs.join(', ')}. They are read-only, so install dependencies into the project or your home folder.${ofCargo}`;
  }

  /** Asks the login shell again, for an operator who has just installed something. */
  async refresh(): Promise<void> {
    this.#versions.clear();
    const search = await this.#ask(true);
    this.#search = Promise.resolve(search);
    this.#proveAgain();
  }

  async list(): Promise<ToolchainListing[]> {
    if (this.inImage) return [await this.#listImage()];
    const { folders } = this.#context.config().toolchains;
    const listings = (await this.#all()).map(async (toolchain): Promise<ToolchainListing> => {
      const { id, name, folder, refusal } = toolchain;
      const tools = await this.#installed(toolchain);
      return {
        id,
        name,
        folder,
        on: this.#isOn(toolchain),
        source: folders.includes(id) ? 'added' : 'found',
        tools: tools.map(({ tool, version }) => ({ name: tool.label, version })),
        ...(refusal && { refusal }),
      };
    });
    return Promise.all(listings);
  }

  /** What the doctor tries: each toolchain that is switched on, or else the image. */
  async trials(): Promise<{ name: string; refusal?: string; run(): Promise<Trial[]> }[]> {
    if (this.inImage) return [{ name: IMAGE_ID, run: () => this.#try(TOOLS) }];
    const on = (await this.#all()).filter((each) => this.#isOn(each));
    return on.map((toolchain) => ({
      name: toolchain.id,
      refusal: toolchain.refusal,
      run: async () => {
        const installed = await this.#installed(toolchain);
        // If none runs even on the host, trying them tells the operator why.
        const tools =
          installed.length > 0
            ? installed.map(({ tool }) => tool)
            : toolsAmong(toolchain.programs).filter(
                ({ program }) => !isCorepackShim(toolchain.programs[program]),
              );
        if (tools.length === 0) return [];
        const usual = await this.forJob();
        // Its own programs come first, so that one which another overrides is tried too.
        const own = Object.values(toolchain.programs).map((program) => dirname(program));
        const path = [...new Set([...own, ...usual.path])];
        const trials = await this.#try(tools, { jobTools: { ...usual, path }, only: 'build' });
        return trials.map((trial, index) =>
          trial.outcome === 'works' ? { ...trial, detail: installed[index]?.version ?? '' } : trial,
        );
      },
    }));
  }

  /** Those whose tiny program was built and ran in the sandbox. */
  capabilities(): string[] {
    return this.#capabilities;
  }

  async proveCapabilities(signal = this.#proof?.signal): Promise<Trial[]> {
    const proof = (this.#proof = { signal, choices: this.#choices() });
    const tools = TOOLS.filter(({ capability }) => capability);
    const trials = await this.#try(tools, { signal, only: 'build' });
    if (signal?.aborted || proof !== this.#proof) return trials;
    for (const { tool, outcome, detail } of trials) {
      if (outcome !== 'fails') continue;
      this.#context.log.warn(
        `${tool.label} is not advertised, as it fails in the sandbox: ${detail}`,
      );
    }
    const working = trials.filter(({ outcome }) => outcome === 'works');
    const capabilities = working.flatMap(({ tool }) => tool.capability ?? []);
    if (!isDeepStrictEqual(capabilities, this.#capabilities)) {
      this.#capabilities = capabilities;
      this.#changes.emit();
    }
    return trials;
  }

  settingsChanged(): void {
    if (this.#proof?.choices !== this.#choices()) this.#proveAgain();
  }

  #choices = () => JSON.stringify(this.#context.config().toolchains);

  /** Only for a seat that has proved them before, and has not stopped since. */
  #proveAgain(): void {
    if (!this.#proof || this.#proof.signal?.aborted) return;
    this.proveCapabilities().catch((error: unknown) => this.#warn(error));
  }

  #try(tools: Tool[], options?: TrialOptions): Promise<Trial[]> {
    return tryTools(tools, this.#sandbox(), this.#context, options);
  }

  #isOn({ id }: Toolchain): boolean {
    return !this.#context.config().toolchains.off.includes(id);
  }

  async #all(): Promise<Toolchain[]> {
    const search = await (this.#search ??= this.#firstSearch());
    const added = this.#context.config().toolchains.folders;
    if (this.#found?.search !== search || !isDeepStrictEqual(this.#found.added, added)) {
      this.#found = { search, added, toolchains: discover(search, added, this.#context) };
    }
    return this.#found.toolchains;
  }

  /** A profile can take seconds, so the last run's answer serves until the new one arrives. */
  #firstSearch(): Promise<Search> {
    const remembered = this.#context.env.SHELL ? this.#remembered() : undefined;
    const asked = this.#ask(false);
    if (!remembered) return asked;
    asked
      .then((search) => {
        if (isDeepStrictEqual(search, remembered)) return;
        this.#search = asked;
        this.#proveAgain();
      })
      .catch((error: unknown) => this.#warn(error));
    return Promise.resolve(remembered);
  }

  async #ask(again: boolean): Promise<Search> {
    const { env, home } = this.#context;
    const login = await askLoginShell(env, { again });
    if (env.SHELL && !login) {
      this.#warn(`${env.SHELL} did not print its PATH in time.`);
      const remembered = this.#remembered();
      if (remembered) return remembered;
    }
    const { PATH, ...locations } = { ...locationsIn(env), ...login };
    const both = { ...locations, PATH: [PATH, env.PATH].join(delimiter) };
    const search = { locations, path: await searchPath(both, operatorHome(this.#context)) };
    if (login && existsSync(home.dir) && !isDeepStrictEqual(search, this.#remembered())) {
      try {
        writeFileDurably(this.#memoryFile, JSON.stringify(search));
      } catch (error) {
        this.#warn(error);
      }
    }
    return search;
  }

  get #memoryFile(): string {
    return join(this.#context.home.dir, 'toolchains.json');
  }

  #remembered(): Search | undefined {
    try {
      const { path, locations } = JSON.parse(readFileSync(this.#memoryFile, 'utf8')) as Search;
      return { path: path.map(String), locations: locationsIn(locations) };
    } catch {
      return undefined;
    }
  }

  #warn(error: unknown): void {
    this.#context.log.warn(`Looking for toolchains: ${messageOf(error)}`);
  }

  /** Only tools that run on the host: a shim can stand for a version that is not chosen. */
  async #installed({ programs, variables }: Toolchain) {
    const { path, locations } = await (this.#search ??= this.#firstSearch());
    const HOME = operatorHome(this.#context);
    const env = { ...locations, ...variables, ...STAY_OFFLINE, HOME, PATH: path.join(delimiter) };
    const options = { env, cwd: '/', stdin: 'ignore', timeout: VERSION_TIMEOUT_MS } as const;
    const asked = toolsAmong(programs).map(async (tool) => {
      const program = programs[tool.program] ?? '';
      const asking =
        this.#versions.get(program) ??
        runProgram(program, versionArgs(tool), options).then(
          ({ stdout, stderr }) => versionIn(`${stdout}\n${stderr}`),
          () => undefined,
        );
      this.#versions.set(program, asking);
      const version = await asking;
      return version === undefined ? [] : [{ tool, version }];
    });
    return (await Promise.all(asked)).flat();
  }

  async #listImage(): Promise<ToolchainListing> {
    const trials = await this.#try(TOOLS, { only: 'version' });
    const tools = trials
      .filter(({ outcome }) => outcome === 'works')
      .map(({ tool, detail }) => ({ name: tool.label, version: detail }));
    const folder = this.#context.config().sandbox.image;
    return { id: IMAGE_ID, name: 'Job image', folder, on: true, source: 'image', tools };
  }
}
