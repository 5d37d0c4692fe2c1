import type { ModelApi } from '../model-apis.ts';
import type { Provider } from '../providers.ts';

export interface Choices {
  /** Absent when the agent signs in by itself. */
  provider?: Provider;
  model?: string;
  effort?: string;
}

export interface Setup {
  /** The sandbox fills in `${…}` where it names the variable of a base URL. */
  env?: Record<string, string>;
  homeFiles?: Record<string, string>;
}

/** All that Boxseat knows of one agent program. Paths are under the job's home, unless said. */
export interface Preset {
  id: string;
  label: string;
  argv: [program: string, ...args: string[]];
  /** The release that this build was tested with. */
  adapter?: {
    name: string;
    version: string;
    /** Under `node_modules`, by preference, for a package whose install script would pick one. */
    binaries?: string[];
  };
  /** Empty when it speaks to its maker in a way that the proxy cannot follow. */
  apis: ModelApi[];
  /** For such an agent, whose job then holds the real key. */
  unproxiedKeyVariable?: string;
  /** Where its command-line tool keeps a sign-in, under the operator's home. */
  login?: { file: string; keyPath?: string[]; keyVariable?: string };
  signIn: string;
  /** It is not started without a provider and a model, unless by a command of the operator's own. */
  needsModel?: true;
  efforts: string[];
  /** Without this, the model and the effort are chosen through ACP. */
  setUp?(choices: Choices): Setup;
  /** Without this, standing instructions follow the first prompt. */
  instructionsFile?: string;
  skillsDir: string;
  /** What it needs to resume a session. */
  statePaths: string[];
  /** Processes of its own that it starts late, and that are no part of the work. */
  helpers?: RegExp;
  /** The `_meta` of the client's capabilities, and of a session's request. */
  clientMeta?: Record<string, unknown>;
  sessionMeta?: Record<string, unknown>;
  /** For an agent that reports a failed turn as `end_turn`, with the error in the answer's `_meta`. */
  failureIn?(meta: unknown): string | undefined;
}
