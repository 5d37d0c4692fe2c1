// One scripted reply, as each API would send it. Every reply counts the tokens of USAGE.
import { randomUUID } from 'node:crypto';

export const USAGE = { input: 60, cacheRead: 40, output: 20 };

export interface Output {
  model: string;
  text?: string;
  call?: { name: string; namespace?: string; input: object };
  stop?: 'limit' | 'refusal';
}

const id = (prefix: string) => `${prefix}_${randomUUID().replaceAll('-', '')}`;

function messages({ model, text, call, stop }: Output) {
  const block = call
    ? { type: 'tool_use', id: id('toolu'), name: call.name, input: call.input }
    : { type: 'text', text };
  const delta = call
    ? { type: 'input_json_delta', partial_json: JSON.stringify(call.input) }
    : { type: 'text_delta', text };
  const stop_reason =
    { limit: 'max_tokens', refusal: 'refusal' }[stop] ?? (call ? 'tool_use' : 'end_turn');
  const usage = { input_tokens: 60, cache_read_input_tokens: 40, output_tokens: 20 };
  const whole = {
    id: id('msg'),
    type: 'message',
    role: 'assistant',
    model,
    content: [block],
    stop_reason,
    usage,
  };
  const opening = {
    ...whole,
    content: [],
    stop_reason: null,
    usage: { ...usage, output_tokens: 1 },
  };
  const empty = call ? { ...block, input: {} } : { ...block, text: '' };
  return {
    whole,
    start: [
      { type: 'message_start', message: opening },
      { type: 'content_block_start', index: 0, content_block: empty },
      { type: 'content_block_delta', index: 0, delta },
    ],
    end: [
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: 20 } },
      { type: 'message_stop' },
    ],
  };
}

function responses({ model, text, call, stop }: Output) {
  const part = { type: 'output_text', text, annotations: [] };
  const item = call
    ? {
        type: 'function_call',
        id: id('fc'),
        call_id: id('call'),
        name: call.name,
        namespace: call.namespace,
        arguments: JSON.stringify(call.input),
        status: 'completed',
      }
    : { type: 'message', id: id('msg'), role: 'assistant', content: [part], status: 'completed' };
  const reason = { limit: 'max_output_tokens', refusal: 'content_filter' }[stop];
  const whole = {
    id: id('resp'),
    object: 'response',
    created_at: 1,
    model,
    status: reason ? 'incomplete' : 'completed',
    incomplete_details: reason ? { reason } : null,
    output: [item],
    usage: {
      input_tokens: 100,
      input_tokens_details: { cached_tokens: 40 },
      output_tokens: 20,
      output_tokens_details: { reasoning_tokens: 0 },
      total_tokens: 120,
    },
  };
  const place = { item_id: item.id, output_index: 0, content_index: 0 };
  const words = [
    { type: 'response.content_part.added', ...place, part: { ...part, text: '' } },
    { type: 'response.output_text.delta', ...place, delta: text },
  ];
  const opening = {
    ...whole,
    status: 'in_progress',
    incomplete_details: null,
    output: [],
    usage: null,
  };
  return {
    whole,
    start: [
      { type: 'response.created', response: opening },
      {
        type: 'response.output_item.added',
        output_index: 0,
        item: { ...item, ...(!call && { content: [] }) },
      },
      ...(call ? [] : words),
    ],
    end: [
      { type: 'response.output_item.done', output_index: 0, item },
      { type: `response.${whole.status}`, response: whole },
    ],
  };
}

function chat({ model, text, call, stop }: Output) {
  const called = call && { name: call.name, arguments: JSON.stringify(call.input) };
  const message = call
    ? {
        role: 'assistant',
        tool_calls: [{ index: 0, id: id('call'), type: 'function', function: called }],
      }
    : { role: 'assistant', content: text };
  const finish_reason =
    { limit: 'length', refusal: 'content_filter' }[stop] ?? (call ? 'tool_calls' : 'stop');
  const usage = {
    prompt_tokens: 100,
    prompt_tokens_details: { cached_tokens: 40 },
    completion_tokens: 20,
    total_tokens: 120,
  };
  const base = { id: id('chatcmpl'), object: 'chat.completion.chunk', created: 1, model };
  return {
    whole: {
      ...base,
      object: 'chat.completion',
      choices: [{ index: 0, message, finish_reason }],
      usage,
    },
    start: [{ ...base, choices: [{ index: 0, delta: message, finish_reason: null }] }],
    end: [
      { ...base, choices: [{ index: 0, delta: {}, finish_reason }] },
      { ...base, choices: [], usage },
      '[DONE]',
    ],
  };
}

function gemini({ model, text, call, stop }: Output) {
  const parts = [call ? { functionCall: { name: call.name, args: call.input } } : { text }];
  const finishReason = { limit: 'MAX_TOKENS', refusal: 'SAFETY' }[stop] ?? 'STOP';
  const prompt = { promptTokenCount: 100, cachedContentTokenCount: 40 };
  const chunk = (candidate, usageMetadata) => ({
    candidates: [{ index: 0, ...candidate }],
    usageMetadata,
    modelVersion: model,
  });
  const usage = { ...prompt, candidatesTokenCount: 20, totalTokenCount: 120 };
  return {
    whole: chunk({ content: { role: 'model', parts }, finishReason }, usage),
    start: [chunk({ content: { role: 'model', parts } }, prompt)],
    end: [chunk({ content: { role: 'model', parts: [{ text: '' }] }, finishReason }, usage)],
  };
}

const openAiError = (_status, message, code = null) => ({
  error: { message, type: code ?? 'invalid_request_error', param: null, code },
});

export const WIRES = [
  {
    path: /\/messages/,
    encode: messages,
    error: (status, message) => ({
      type: 'error',
      error: { type: status === 429 ? 'rate_limit_error' : 'invalid_request_error', message },
    }),
  },
  { path: /\/responses/, encode: responses, error: openAiError },
  { path: /\/chat\/completions/, encode: chat, error: openAiError },
  {
    path: /generateContent/i,
    encode: gemini,
    error: (code, message) => ({
      error: { code, message, status: code === 429 ? 'RESOURCE_EXHAUSTED' : 'INVALID_ARGUMENT' },
    }),
  },
];
