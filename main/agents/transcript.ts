import { stripVTControlCharacters } from 'node:util';
import type { SessionUpdate, ToolCallUpdate } from '@agentclientprotocol/sdk';
import type { TranscriptEntry } from './agent.ts';
import type { CallEnding } from './reply-ending.ts';

const LONGEST_TRANSCRIPT = 4 * 1024 * 1024;
const LONGEST_TEXT = 64 * 1024;
const LONGEST_LAST_MESSAGE = 1024 * 1024;
const LONGEST_STDERR_TAIL = 8192;
const LONGEST_DETAIL = 4096;
const LONGEST_LABEL = 300;
// Counted for each entry, so that a flood of empty ones is bounded too.
const ENTRY_OVERHEAD = 32;

/** Turns what an agent reports into a bounded transcript, and remembers how the turn ended. */
export class Transcript {
  lastMessage = '';
  stderrTail = '';
  /** Since the commands left running were last looked for. */
  usedTools = false;
  costUsd: number | undefined;
  #messageId: string | undefined;
  #messageIsOver = false;
  #messageGoesOn = false;
  #room = LONGEST_TRANSCRIPT;
  readonly #emit: (entry: TranscriptEntry) => void;
  readonly #callIds = new Set<string>();
  readonly #secrets: string[];

  constructor(emit: (entry: TranscriptEntry) => void, secrets: string[]) {
    this.#emit = emit;
    this.#secrets = secrets.filter((secret) => secret.length >= 8);
  }

  hideSecrets(text: string): string {
    return this.#secrets.reduce((rest, secret) => rest.replaceAll(secret, '[secret]'), text);
  }

  add(kind: Exclude<TranscriptEntry['kind'], 'tool'>, whole: string): void {
    const text = this.#cut(whole, LONGEST_TEXT);
    if (kind === 'stderr')
      this.stderrTail = (this.stderrTail + stripVTControlCharacters(text)).slice(
        -LONGEST_STDERR_TAIL,
      );
    if (kind === 'prompt') this.lastMessage = '';
    if (text) this.#record({ kind, text }, text.length);
  }

  /** A reply that broke off is said again, and one that reached the output limit is continued. */
  replyFollows(previous: CallEnding['kind'] | undefined): void {
    if (previous === 'cut' || previous === 'error') this.#messageIsOver = true;
    if (previous === 'output_limit') this.#messageGoesOn = true;
  }

  update(update: SessionUpdate): void {
    switch (update.sessionUpdate) {
      case 'agent_message_chunk':
        if (update.content.type === 'text') this.#message(update.content.text, update.messageId);
        break;
      case 'agent_thought_chunk':
        if (update.content.type === 'text') this.add('thought', update.content.text);
        break;
      case 'tool_call':
      case 'tool_call_update':
        this.#tool(update);
        break;
      case 'plan':
        this.add(
          'note',
          update.entries.map((step) => `[${step.status}] ${step.content}\n`).join(''),
        );
        break;
      case 'usage_update':
        if (update.cost?.currency === 'USD' && update.cost.amount >= 0) {
          this.costUsd = update.cost.amount;
        }
        break;
      default:
    }
  }

  #message(text: string, id: string | null | undefined): void {
    const isAnother = id && id !== this.#messageId && !this.#messageGoesOn;
    if (this.#messageIsOver || isAnother) this.lastMessage = '';
    this.#messageIsOver = false;
    this.#messageGoesOn = false;
    this.#messageId = id ?? this.#messageId;
    this.lastMessage += text.slice(0, LONGEST_LAST_MESSAGE - this.lastMessage.length);
    this.add('message', text);
  }

  #tool({ toolCallId, title, status, content }: ToolCallUpdate): void {
    // Some agents announce a call only in their request for permission, so an update may be the first.
    const callId = toolCallId.slice(0, LONGEST_LABEL);
    if (!this.#callIds.has(callId)) this.#messageIsOver = true;
    this.#callIds.add(callId);
    this.usedTools = true;
    const parts = (content ?? []).flatMap((item) => {
      if (item.type === 'diff') return `Changed ${item.path}`;
      return item.type === 'content' && item.content.type === 'text' ? item.content.text : [];
    });
    const detail = this.#cut(parts.join('\n'), LONGEST_DETAIL);
    const entry: TranscriptEntry = {
      kind: 'tool',
      callId,
      ...(title && { title: this.#cut(title, LONGEST_LABEL) }),
      ...(status && { status }),
      ...(detail && { detail }),
    };
    this.#record(entry, JSON.stringify(entry).length);
  }

  #cut(whole: string, longest: number): string {
    const text = this.hideSecrets(whole);
    return text.length > longest ? `${text.slice(0, longest)}…` : text;
  }

  #record(entry: TranscriptEntry, size: number): void {
    if (this.#room < 0) return;
    this.#room -= size + ENTRY_OVERHEAD;
    const full: TranscriptEntry = { kind: 'note', text: 'The transcript is full and stops here.' };
    this.#emit(this.#room < 0 ? full : entry);
  }
}
