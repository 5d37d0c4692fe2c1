import type { ApiKind } from './model-meter.ts';

export type KeyHeader = 'x-api-key' | 'authorization' | 'x-goog-api-key';
type Body = Record<string, unknown>;

/** A kind of model API that the credential proxy can stand in front of. */
export interface ModelApi {
  kind: ApiKind;
  label: string;
  baseUrlVariable: string;
  /** By preference, each with the header that carries it. */
  keyVariables: Record<string, KeyHeader>;
  usualKeyVariable: string;
  /** The only paths that a job may call. The first group is appended to the base URL. */
  inferencePath: RegExp;
  modelsPath: string;
  /** Takes the path of a base URL as people paste it, with too much of an endpoint or too little. */
  basePath(typed: string): string;
  /** An error of the proxy's own, in the form that this API's clients read. */
  errorBody(status: number, message: string): object;
  /** Adds words of the user's to the end of a request. */
  appendText(request: Body, text: string): void;
}

const listAt = (value: unknown): Body[] => (Array.isArray(value) ? value : []);

const ERROR_TYPES: Record<number, [type: string, geminiStatus: string]> = {
  401: ['authentication_error', 'UNAUTHENTICATED'],
  403: ['permission_error', 'PERMISSION_DENIED'],
  404: ['not_found_error', 'NOT_FOUND'],
  413: ['request_too_large', 'INVALID_ARGUMENT'],
};
const errorType = (status: number) => ERROR_TYPES[status] ?? ['api_error', 'UNAVAILABLE'];

export const ANTHROPIC: ModelApi = {
  kind: 'anthropic',
  label: 'Anthropic',
  baseUrlVariable: 'ANTHROPIC_BASE_URL',
  keyVariables: {
    ANTHROPIC_AUTH_TOKEN: 'authorization',
    ANTHROPIC_API_KEY: 'x-api-key',
    CLAUDE_CODE_OAUTH_TOKEN: 'authorization',
  },
  usualKeyVariable: 'ANTHROPIC_API_KEY',
  inferencePath: /^(\/v1\/messages(?:\/count_tokens)?(?:\?beta=true)?)$/,
  modelsPath: '/v1/models?limit=1000',
  basePath: (typed) => typed.replace(/\/v1(\/messages)?$/, ''),
  errorBody: (status, message) => ({
    type: 'error',
    error: { type: errorType(status)[0], message },
  }),
  appendText({ messages }, text) {
    const last = listAt(messages).findLast((message) => message?.role === 'user');
    if (!last) return;
    const { content } = last;
    const blocks = typeof content === 'string' ? [{ type: 'text', text: content }] : content;
    last.content = [...listAt(blocks), { type: 'text', text }];
  },
};

export const OPENAI: ModelApi = {
  kind: 'openai',
  label: 'OpenAI',
  baseUrlVariable: 'OPENAI_BASE_URL',
  keyVariables: { OPENAI_API_KEY: 'authorization', CODEX_API_KEY: 'authorization' },
  usualKeyVariable: 'OPENAI_API_KEY',
  inferencePath: /^(?:\/v1)?(\/responses(?:\/compact)?|\/chat\/completions)$/,
  modelsPath: '/models',
  basePath: (typed) => (typed ? typed.replace(/\/(chat\/completions|responses)$/, '') : '/v1'),
  errorBody: (status, message) => ({
    error: { message, type: errorType(status)[0], param: null, code: null },
  }),
  appendText(request, content) {
    if (typeof request.input === 'string') request.input += `\n\n${content}`;
    else listAt(request.input ?? request.messages).push({ role: 'user', content });
  },
};

export const GEMINI: ModelApi = {
  kind: 'gemini',
  label: 'Gemini',
  baseUrlVariable: 'GOOGLE_GEMINI_BASE_URL',
  keyVariables: { GEMINI_API_KEY: 'x-goog-api-key' },
  usualKeyVariable: 'GEMINI_API_KEY',
  inferencePath:
    /^(\/v1(?:beta)?\/models\/\w[\w.-]*:(?:generateContent|streamGenerateContent|countTokens)(?:\?alt=sse)?)$/,
  modelsPath: '/v1beta/models?pageSize=1000',
  basePath: (typed) => typed.replace(/\/v1(beta)?(\/models)?$/, ''),
  errorBody: (code, message) => ({ error: { code, message, status: errorType(code)[1] } }),
  appendText: ({ contents }, text) =>
    void listAt(contents).push({ role: 'user', parts: [{ text }] }),
};

export const MODEL_APIS: Record<ApiKind, ModelApi> = {
  anthropic: ANTHROPIC,
  openai: OPENAI,
  gemini: GEMINI,
};

export function keyHeaders(header: string, key: string | undefined): Record<string, string> {
  if (!key) return {};
  return { [header]: header === 'authorization' ? `Bearer ${key}` : key };
}
