import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isProtectedUrl } from '../platform/addresses.ts';
import { Problem, type Reason } from '../platform/problem.ts';
import { keyFromText } from './model-keys.ts';
import type { AgentSpec, Preset } from './presets.ts';
import { ANTHROPIC, OPENAI, PROVIDERS, type Provider } from './providers.ts';
import { withoutModelKeys } from '../sandbox/model-key-variables.ts';

export type Environment = Record<string, string | undefined>;

/** A model that the job reaches through the proxy. A local one may need no key. */
export interface ModelRoute {
  provider: Provider;
  baseUrl: string;
  keyVariable: string;
  key?: string;
}

export interface Credentials {
  routes: ModelRoute[];
  /** What the job is given as it is. */
  env: Record<string, string>;
  homeFiles: Record<string, string>;
  /** The real secrets among those, to keep out of transcripts. */
  exposed: string[];
  warning?: Reason;
}

export interface CredentialSources {
  env: Environment;
  storedKey?: string;
  forwarded: string[];
}

const SECRET_NAME = /KEY|TOKEN|SECRET|PASSWORD/i;
const TOKEN_IN_JSON = /(?<=")[\w.+/=-]{32,}(?=")/g;

/** Read afresh for each turn, so that a new key or sign-in needs no restart. */
export function findCredentials(spec: AgentSpec, sources: CredentialSources): Credentials {
  const { preset } = spec;
  const { env, forwarded } = sources;
  const login = preset && readLogin(preset, env);
  const providers = preset ? [preset.provider ?? []].flat() : PROVIDERS;
  const routes = providers.flatMap((provider) => routeTo(provider, preset, sources, login) ?? []);
  const found: Credentials = {
    routes,
    env: {
      ...withoutModelKeys(forwarded),
      ...(routes[0] && preset?.proxiedEnv?.(routes[0].keyVariable)),
    },
    homeFiles: {},
    exposed: [],
  };
  const readable: string[] = [];

  for (const name of forwarded) {
    if (!env[name] || name in found.env || !SECRET_NAME.test(name)) continue;
    readable.push(name);
    found.exposed.push(env[name]);
  }
  if (preset && routes.length === 0) {
    const key = sources.storedKey ?? env[preset.keyVariable];
    if (key) {
      found.env[preset.keyVariable] = key;
      found.exposed.push(key);
      readable.push(`your ${preset.label} key`);
    } else if (login && !preset.login.keyVariable) {
      found.homeFiles[preset.login.file] = login.text;
      found.exposed.push(...(login.text.match(TOKEN_IN_JSON) ?? []));
      readable.push(`your ${preset.label} sign-in`);
    }
  }
  if (readable.length > 0) found.warning = exposureWarning(readable, preset);
  return found;
}

function exposureWarning(readable: string[], preset: Preset | undefined): Reason {
  const safer = preset?.provider ? `, or give ${preset.label} an API key, which is proxied` : '';
  return {
    code: 'credential_exposed',
    sentence: `A job can read ${new Intl.ListFormat('en').format(readable)}, which cannot be proxied, so a buyer's task could copy it.`,
    fix: `Admit only buyers you trust${safer}.`,
  };
}

function routeTo(
  provider: Provider,
  preset: Preset | undefined,
  { env, storedKey }: CredentialSources,
  login: { key?: string } | undefined,
): ModelRoute | undefined {
  const usual = provider.usualKeyVariable;
  const ownBaseUrl = env[provider.baseUrlVariable]?.trim();
  const candidates: [variable: string, key: string | undefined][] = [
    [
      storedKey?.startsWith('sk-ant-oat') ? 'CLAUDE_CODE_OAUTH_TOKEN' : usual,
      preset || makerOf(storedKey) === provider ? storedKey : undefined,
    ],
    ...Object.keys(provider.keyVariables).map((name): [string, string | undefined] => [
      name,
      env[name],
    ]),
    // A sign-in was made for the maker's own origin, and goes nowhere else.
    [preset?.login.keyVariable ?? usual, ownBaseUrl ? undefined : login?.key],
  ];
  const [keyVariable = usual, key] = candidates.find(([, value]) => value?.trim()) ?? [];
  if (!key && !ownBaseUrl) return undefined;
  const baseUrl = checkedBaseUrl(ownBaseUrl || provider.defaultBaseUrl, provider);
  return { provider, baseUrl, keyVariable, key: key && keyFromText(key) };
}

function makerOf(key: string | undefined): Provider {
  return key?.startsWith('sk-ant-') ? ANTHROPIC : OPENAI;
}

function checkedBaseUrl(text: string, { baseUrlVariable }: Provider): string {
  const url = URL.parse(text);
  if (url?.protocol.startsWith('http') && isProtectedUrl(url) && !url.username && !url.search) {
    return url.href.replace(/\/+$/, '');
  }
  throw new Problem('model_url_invalid', `${baseUrlVariable} is not a safe place for a key.`, {
    fix: 'Set it to an https:// address with no user name or query (http:// works on this computer only).',
  });
}

function readLogin({ login }: Preset, env: Environment) {
  const home = env.HOME ?? env.USERPROFILE;
  if (!home) return undefined;
  try {
    const text = readFileSync(join(home, login.file), 'utf8');
    const key: unknown = login.keyPath?.reduce((value, name) => value?.[name], JSON.parse(text));
    return { text, key: typeof key === 'string' ? key : undefined };
  } catch {
    // The probe then shows the agent's own request to sign in.
    return undefined;
  }
}
