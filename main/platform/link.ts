import { Duplex, type Readable, type Writable } from 'node:stream';

const FRAME = { open: 1, data: 2, taken: 3, end: 4, reset: 5 } as const;
const HEADER_BYTES = 9;
const LARGEST_PAYLOAD = 64 * 1024;
/** Frames that a channel may send before its reader has taken any. */
const WINDOW_FRAMES = 8;
const MOST_CHANNELS = 512;
const MOST_UNSENT_BYTES = 64 * 1024 * 1024;
const NOTHING = Buffer.alloc(0);

type Send = (type: number, payload?: Buffer) => void;

class Channel extends Duplex {
  readonly #send: Send;
  #credit = WINDOW_FRAMES;
  #owed = 0;
  #resumeWrite: (() => void) | undefined;
  #peerEnded = false;

  constructor(send: Send) {
    super();
    this.#send = send;
  }

  /** False when the peer broke the rules. */
  receive(type: number, payload: Buffer): boolean {
    if (type === FRAME.data) {
      if (this.#peerEnded || payload.length === 0 || ++this.#owed > WINDOW_FRAMES) return false;
      if (this.push(payload)) this._read();
    } else if (type === FRAME.taken) {
      this.#credit++;
      this.#resumeWrite?.();
    } else if (type === FRAME.end) {
      this.#peerEnded = true;
      this.push(null);
    } else this.abandon();
    return true;
  }

  /** The peer is gone. What it sent stays readable, and what is written is dropped. */
  abandon(): void {
    if (this.readableEnded) return void this.destroy();
    this.once('end', () => this.destroy());
    this.#peerEnded = true;
    this.push(null);
    this.#credit = Infinity;
    this.#resumeWrite?.();
  }

  override _read(): void {
    for (; this.#owed > 0; this.#owed--) this.#send(FRAME.taken);
  }

  override _write(chunk: Buffer, encoding: BufferEncoding, done: () => void): void {
    this.#resumeWrite = undefined;
    let rest = chunk;
    for (; rest.length > 0 && this.#credit > 0; this.#credit--) {
      this.#send(FRAME.data, rest.subarray(0, LARGEST_PAYLOAD));
      rest = rest.subarray(LARGEST_PAYLOAD);
    }
    if (rest.length === 0) done();
    else this.#resumeWrite = () => this._write(rest, encoding, done);
  }

  override _final(done: () => void): void {
    this.#send(FRAME.end);
    done();
  }

  override _destroy(_error: Error | null, done: () => void): void {
    this.#send(FRAME.reset);
    done();
  }
}

/**
 * Many named byte streams over one pair of pipes, each with its own flow control. The far end may
 * be in a job's hands, so breaking a bound closes the link.
 */
export class Link {
  readonly #channels = new Map<number, Channel>();
  readonly #output: Writable;
  readonly #onChannel: (name: string, channel: Duplex) => void;
  #nextId: number;
  #unread: Buffer = NOTHING;
  #closed = false;

  constructor(
    side: 'host' | 'supervisor',
    input: Readable,
    output: Writable,
    onChannel: (name: string, channel: Duplex) => void,
  ) {
    this.#nextId = side === 'host' ? 1 : 2;
    this.#output = output;
    this.#onChannel = onChannel;
    input.on('data', (chunk: Buffer) => this.#read(chunk));
    input.on('close', () => this.close());
    input.on('error', () => this.close());
    // A broken pipe is noticed on the input, after the last frames have been read.
    output.on('error', () => {});
  }

  get closed(): boolean {
    return this.#closed;
  }

  open(name: string): Duplex {
    const id = this.#nextId;
    this.#nextId += 2;
    const channel = this.#add(id);
    this.#send(id, FRAME.open, Buffer.from(name));
    if (this.#closed) channel.abandon();
    return channel;
  }

  close(): void {
    if (this.#closed) return;
    this.#closed = true;
    this.#output.destroy();
    for (const channel of this.#channels.values()) channel.abandon();
  }

  #add(id: number): Channel {
    const channel = new Channel((type, payload) => this.#send(id, type, payload));
    this.#channels.set(id, channel);
    channel.once('close', () => this.#channels.delete(id));
    return channel;
  }

  #send(id: number, type: number, payload: Buffer = NOTHING): void {
    if (this.#closed) return;
    const header = Buffer.alloc(HEADER_BYTES);
    header.writeUInt8(type, 0);
    header.writeUInt32BE(id, 1);
    header.writeUInt32BE(payload.length, 5);
    this.#output.write(Buffer.concat([header, payload]));
    if (this.#output.writableLength > MOST_UNSENT_BYTES) this.close();
  }

  #read(chunk: Buffer): void {
    if (this.#closed) return;
    let bytes = Buffer.concat([this.#unread, chunk]);
    while (bytes.length >= HEADER_BYTES && !this.#closed) {
      const length = bytes.readUInt32BE(5);
      if (length > LARGEST_PAYLOAD) return this.close();
      if (bytes.length < HEADER_BYTES + length) break;
      const payload = bytes.subarray(HEADER_BYTES, HEADER_BYTES + length);
      if (!this.#receive(bytes.readUInt32BE(1), bytes.readUInt8(0), payload)) return this.close();
      bytes = bytes.subarray(HEADER_BYTES + length);
    }
    this.#unread = bytes;
  }

  #receive(id: number, type: number, payload: Buffer): boolean {
    if (type !== FRAME.open) return this.#channels.get(id)?.receive(type, payload) ?? true;
    if (this.#channels.has(id) || id % 2 === this.#nextId % 2) return false;
    if (this.#channels.size >= MOST_CHANNELS) this.#send(id, FRAME.reset);
    else this.#onChannel(payload.toString(), this.#add(id));
    return true;
  }
}

/** Passes bytes both ways until each side has finished, or one fails. */
export function splice(one: Duplex, other: Duplex): void {
  for (const [from, to] of [
    [one, other],
    [other, one],
  ] as const) {
    from.pipe(to);
    from.on('error', () => to.destroy());
    from.on('close', () => to.end(() => to.destroy()));
  }
}
