import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Problem, type Reason } from '../platform/problem.ts';
import { withoutModelKeys } from '../sandbox/model-key-variables.ts';
import { GEMINI, MODEL_APIS } from './model-apis.ts';
import type { AgentSpec } from './presets.ts';
import type { Preset } from './presets/preset.ts';
import {
  type Environment,
  findProvider,
  type Provider,
  type ProviderSources,
  speaking,
  withKey,
} from './providers.ts';

export interface Credentials {
  /** Those that the job reaches through the proxy: at most one of each kind. */
  providers: Provider[];
  /** What the job is given as it is. */
  env: Record<string, string>;
  homeFiles: Record<string, string>;
  /** The real secrets among those, to keep out of transcripts. */
  exposed: string[];
  warning?: Reason;
}

const SECRET_NAME = /KEY|TOKEN|SECRET|PASSWORD/i;
const TOKEN_IN_JSON = /(?<=")[\w.+/=-]{32,}(?=")/g;
/** Whose key it is, where its form says so. Other services also start theirs with `sk-`. */
const KEY_FORMS: [providerId: string, form: RegExp][] = [
  ['anthropic', /^sk-ant-/],
  ['openai', /^sk-(proj-|svcacct-|\w+T3BlbkFJ)/],
  ['gemini', /^AIza/],
];
const UNPLACED_KEY: Reason = {
  code: 'key_unplaced',
  sentence:
    'The key saved for this agent is not used, because nothing says which provider it is for.',
  fix: 'Choose a provider for the agent in Settings, and save the key with that provider.',
};

/** Read afresh for each turn, so that a new key or sign-in needs no restart. */
export function findCredentials(spec: AgentSpec, sources: ProviderSources): Credentials {
  const { preset, settings } = spec;
  const { env } = sources;
  const forwarded = sources.config.sandbox.forward_env;
  const ownKey = settings.provider ? undefined : sources.savedKey(spec.id);
  const login = settings.provider ? undefined : readLogin(preset, env);
  const reached = settings.provider
    ? [chosenProvider(settings.provider, spec, sources)]
    : makersOf(preset, sources, ownKey, login?.key);
  // An agent of the operator's own that is handed Google's key may not heed the proxy's address.
  const goesDirect = !preset && !settings.provider && forwarded.includes(GEMINI.usualKeyVariable);
  const providers = reached.filter(({ api }) => !(goesDirect && api === GEMINI));
  const proxied = forwarded.filter((name) => providers.some(({ keySource }) => keySource === name));
  const found: Credentials = {
    providers,
    env: {
      ...withoutModelKeys(forwarded),
      ...Object.fromEntries(proxied.map((name) => [name, ''])),
    },
    homeFiles: {},
    exposed: [],
  };
  const readable: string[] = [];

  const given = [
    ...forwarded.filter((name) => !(name in found.env)).map((name) => [name, env[name]]),
    ...Object.values(settings.mcp_servers ?? {}).flatMap((server) =>
      Object.entries(server.env ?? {}),
    ),
  ];
  for (const [name = '', value] of given) {
    if (!value || !SECRET_NAME.test(name)) continue;
    readable.push(name);
    found.exposed.push(value);
  }
  if (preset && providers.length === 0) {
    const { unproxiedKeyVariable: variable } = preset;
    const key = variable && (ownKey ?? env[variable]);
    if (key) {
      found.env[variable] = key;
      found.exposed.push(key);
      readable.push(`your ${preset.label} key`);
    } else if (login && preset.login && !preset.login.keyVariable) {
      found.homeFiles[preset.login.file] = login.text;
      found.exposed.push(...(login.text.match(TOKEN_IN_JSON) ?? []));
      readable.push(`your ${preset.label} sign-in`);
    }
  }
  const isUsed =
    found.exposed.includes(ownKey ?? '') || providers.some(({ key }) => key === ownKey);
  if (readable.length > 0) found.warning = exposureWarning(readable, preset);
  else if (ownKey && !isUsed) found.warning = UNPLACED_KEY;
  return found;
}

function exposureWarning(readable: string[], preset: Preset | undefined): Reason {
  const signIn = preset?.apis.length && readable.at(-1)?.endsWith('sign-in');
  const safer = signIn ? `, or give ${preset.label} an API key, which is proxied` : '';
  return {
    code: 'credential_exposed',
    sentence: `A job can read ${new Intl.ListFormat('en').format(readable)}, which cannot be proxied, so a buyer's task could copy it.`,
    fix: `Admit only buyers you trust${safer}.`,
  };
}

export const apisOf = (preset: Preset | undefined) => preset?.apis ?? Object.values(MODEL_APIS);

function chosenProvider(id: string, { preset }: AgentSpec, sources: ProviderSources): Provider {
  const provider = findProvider(id, sources);
  const reached = speaking(provider, apisOf(preset));
  if (reached) return reached;
  const sentence = `${preset?.label} cannot use ${provider.label}, which serves the ${provider.api.label} API.`;
  throw new Problem('wrong_provider', sentence, { fix: 'Choose another provider, or none.' });
}

/** With no provider chosen, an agent gets each maker that it speaks to and that is set up. */
function makersOf(
  preset: Preset | undefined,
  sources: ProviderSources,
  ownKey: string | undefined,
  loginKey: string | undefined,
): Provider[] {
  const apis = apisOf(preset);
  const makers = apis.flatMap(({ kind }) => speaking(findProvider(kind, sources), apis) ?? []);
  const owner = ownKey && ownerOf(ownKey, makers);
  return makers
    .map((maker) => {
      if (ownKey && maker === owner) return withKey(maker, ownKey, 'saved');
      // A sign-in was made for the maker's own origin, and goes nowhere else.
      if (maker.key || !loginKey || !maker.official) return maker;
      return withKey(maker, loginKey, preset?.login?.keyVariable ?? 'sign-in');
    })
    .filter(({ key, official }) => key ?? !official);
}

/** A key that was saved for an agent names no provider. Where that stays unclear, nobody gets it. */
function ownerOf(key: string, makers: Provider[]): Provider | undefined {
  if (makers.length === 1) return makers[0];
  const [named] = KEY_FORMS.find(([, form]) => form.test(key)) ?? [];
  if (named) return makers.find(({ id }) => id === named);
  const keyless = makers.filter((maker) => !maker.official && !maker.key);
  return keyless.length === 1 ? keyless[0] : undefined;
}

function readLogin(preset: Preset | undefined, env: Environment) {
  const home = env.HOME ?? env.USERPROFILE;
  if (!home || !preset?.login) return undefined;
  const { file, keyPath } = preset.login;
  try {
    const text = readFileSync(join(home, file), 'utf8');
    const key: unknown = keyPath?.reduce((value, name) => value?.[name], JSON.parse(text));
    return { text, key: typeof key === 'string' ? key : undefined };
  } catch {
    // The probe then shows the agent's own request to sign in.
    return undefined;
  }
}
