import type { Bridge, InputOf, OutputOf, Reason, RequestName } from '../../preload/contract.ts';
import { askOperator } from './questions.ts';

export const { boxseat: bridge } = window as unknown as { boxseat: Bridge };

/** The seat's own explanation of why it did not do something. */
export class Refusal extends Error {
  readonly reason: Reason;

  constructor(reason: Reason) {
    super(reason.sentence);
    this.reason = reason;
  }
}

export function reasonOf(error: unknown): Reason {
  if (error instanceof Refusal) return error.reason;
  return { code: 'unexpected', sentence: error instanceof Error ? error.message : String(error) };
}

type Arguments<Name extends RequestName> = undefined extends InputOf<Name> ? [] : [InputOf<Name>];

async function request(name: RequestName, input: unknown): Promise<unknown> {
  const reply = await bridge.request(name, input);
  if (!reply.ok) throw new Refusal(reply.reason);
  return reply.value;
}

/** A seat in another process wants it once for each connection, before it spends. */
async function givePassphrase(): Promise<void> {
  const given = await askOperator({
    title: 'Enter the seat’s passphrase',
    label: 'Passphrase',
    hint: 'The seat asks for it once each time that the window connects.',
    submit: 'Unlock',
    secret: true,
    check: (passphrase) => request('unlock', passphrase),
  });
  if (given !== undefined) return;
  throw new Refusal({ code: 'locked', sentence: 'Nothing was done: it needs the passphrase.' });
}

/** This computer's file dialogs cannot see a remote seat's files. */
async function typePath(name: RequestName, title: string, { sentence }: Reason) {
  const typed = await askOperator({
    title: name === 'pickSavePath' ? `Save ${title}` : title,
    label: name === 'pickFolder' ? 'Folder' : 'File',
    hint: `${sentence} Type the full path there.`,
    submit: 'Choose',
  });
  return typed?.trim();
}

export async function ask<Name extends RequestName>(
  name: Name,
  ...[input]: Arguments<Name> | [InputOf<Name>]
): Promise<OutputOf<Name>> {
  const answer = request(name, input).catch(async (error: unknown) => {
    const reason = reasonOf(error);
    if (reason.code === 'path_on_seat' && name.startsWith('pick'))
      return typePath(name, input as string, reason);
    if (reason.code !== 'passphrase_needed') throw error;
    await givePassphrase();
    return request(name, input);
  });
  return (await answer) as OutputOf<Name>;
}
