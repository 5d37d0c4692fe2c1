import type { Config } from '../api/views/config.ts';
import { isProtectedUrl } from '../platform/addresses.ts';
import { Problem } from '../platform/problem.ts';
import { oneLine } from '../platform/text.ts';
import {
  ANTHROPIC,
  GEMINI,
  type KeyHeader,
  MODEL_APIS,
  type ModelApi,
  OPENAI,
} from './model-apis.ts';
import { keyFromText, providerKeyName } from './model-keys.ts';

export type Environment = Record<string, string | undefined>;

interface ReadyProvider {
  label: string;
  api: ModelApi;
  baseUrl: string;
  /** The API's own variables set its base URL and its key. */
  maker?: true;
  keyVariable?: string;
  /** It serves Anthropic's API too, beside `/v1`. */
  alsoAnthropic?: true;
}

const READY_PROVIDERS = new Map<string, ReadyProvider>(
  Object.entries<ReadyProvider>({
    anthropic: {
      label: 'Anthropic',
      api: ANTHROPIC,
      baseUrl: 'https://api.anthropic.com',
      maker: true,
    },
    openai: { label: 'OpenAI', api: OPENAI, baseUrl: 'https://api.openai.com/v1', maker: true },
    gemini: {
      label: 'Google Gemini',
      api: GEMINI,
      baseUrl: 'https://generativelanguage.googleapis.com',
      maker: true,
    },
    openrouter: {
      label: 'OpenRouter',
      api: OPENAI,
      baseUrl: 'https://openrouter.ai/api/v1',
      keyVariable: 'OPENROUTER_API_KEY',
      alsoAnthropic: true,
    },
    ollama: {
      label: 'Ollama',
      api: OPENAI,
      baseUrl: 'http://127.0.0.1:11434/v1',
      alsoAnthropic: true,
    },
    'llama-cpp': {
      label: 'llama.cpp',
      api: OPENAI,
      baseUrl: 'http://127.0.0.1:8080/v1',
      alsoAnthropic: true,
    },
  }),
);

/** A model API that a job reaches through the proxy. A local one may need no key. */
export interface Provider {
  id: string;
  label: string;
  api: ModelApi;
  baseUrl: string;
  /** It is at its maker's own origin. */
  official: boolean;
  alsoAnthropic: boolean;
  /** The job finds its placeholder in this variable. */
  keyVariable: string;
  keyHeader: KeyHeader;
  key?: string;
  /** `saved`, or the variable that the key was read from. */
  keySource?: string;
}

export interface ProviderSources {
  config: Config;
  env: Environment;
  savedKey: (name: string) => string | undefined;
}

export const isReadyProvider = (id: string) => READY_PROVIDERS.has(id);

export function providerIds({ providers }: Pick<Config, 'providers'>): string[] {
  return [...new Set([...READY_PROVIDERS.keys(), ...Object.keys(providers)])];
}

const sameOrigin = (one: string, other = '') => URL.parse(one)?.origin === URL.parse(other)?.origin;

/** A key is found only if it was given for the origin that the provider has now. */
export function findProvider(id: string, { config, env, savedKey }: ProviderSources): Provider {
  const ready = READY_PROVIDERS.get(id);
  const own = Object.hasOwn(config.providers, id) ? config.providers[id] : undefined;
  const api = own?.api ? MODEL_APIS[own.api] : ready?.api;
  const usualUrl = (ready?.maker && env[ready.api.baseUrlVariable]?.trim()) || ready?.baseUrl;
  if (!api || !(own?.base_url ?? usualUrl)) {
    throw new Problem('unknown_provider', `No provider is named ${oneLine(id, 40)}.`, {
      fix: `Choose one of ${[...READY_PROVIDERS.keys()].join(', ')}, or give it an api and a base_url under [providers.<name>].`,
    });
  }
  const baseUrl = own?.base_url ? tidied(own.base_url, api) : checked(usualUrl ?? '', api);
  const usualVariables = ready?.maker ? Object.keys(ready.api.keyVariables) : [ready?.keyVariable];
  const variables = [own?.key_env, ...(sameOrigin(baseUrl, usualUrl) ? usualVariables : [])];
  const provider: Provider = {
    id,
    label: ready?.label ?? id,
    api,
    baseUrl,
    official: Boolean(ready?.maker) && sameOrigin(baseUrl, ready?.baseUrl),
    alsoAnthropic: Boolean(ready?.alsoAnthropic) && api === OPENAI,
    ...keyPlace(api, api.usualKeyVariable),
  };
  const saved = savedKey(providerKeyName(id, baseUrl));
  if (saved) return withKey(provider, saved, 'saved');
  const variable = variables.find((name) => name && env[name]?.trim());
  return variable ? withKey(provider, env[variable] ?? '', variable) : provider;
}

export function withKey(provider: Provider, typed: string, keySource: string): Provider {
  const key = keyFromText(typed);
  const variable = key.startsWith('sk-ant-oat') ? 'CLAUDE_CODE_OAUTH_TOKEN' : undefined;
  const named = Object.hasOwn(provider.api.keyVariables, keySource) ? keySource : variable;
  return { ...provider, ...keyPlace(provider.api, named), key, keySource };
}

function keyPlace({ keyVariables, usualKeyVariable }: ModelApi, variable = '') {
  const keyVariable = Object.hasOwn(keyVariables, variable) ? variable : usualKeyVariable;
  return { keyVariable, keyHeader: keyVariables[keyVariable] ?? 'authorization' };
}

/** The provider as an agent that speaks one of `apis` reaches it, if it can. */
export function speaking(provider: Provider, apis: ModelApi[]): Provider | undefined {
  if (apis.includes(provider.api)) return provider;
  if (!provider.alsoAnthropic || !apis.includes(ANTHROPIC)) return undefined;
  const baseUrl = tidied(provider.baseUrl, ANTHROPIC);
  return { ...provider, api: ANTHROPIC, baseUrl, ...keyPlace(ANTHROPIC, 'ANTHROPIC_AUTH_TOKEN') };
}

function tidied(baseUrl: string, api: ModelApi): string {
  const { origin, pathname } = new URL(baseUrl);
  return origin + api.basePath(pathname.replace(/\/+$/, ''));
}

function checked(text: string, { baseUrlVariable }: ModelApi): string {
  const url = URL.parse(text);
  if (url?.protocol.startsWith('http') && isProtectedUrl(url) && !url.username && !url.search) {
    return url.href.replace(/\/+$/, '');
  }
  throw new Problem('model_url_invalid', `${baseUrlVariable} is not a safe place for a key.`, {
    fix: 'Set it to an https:// address with no user name or query (http:// works on this computer only).',
  });
}
