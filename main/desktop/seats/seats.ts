import { randomUUID } from 'node:crypto';
import { systemClock } from '../../platform/clock.ts';
import { Listeners } from '../../platform/listeners.ts';
import { Problem, type Reason } from '../../platform/problem.ts';
import type { Client, Holder } from '../../api/client.ts';
import type { ApiEvent } from '../../api/events.ts';
import { SeatConnection } from './connection.ts';
import {
  readSeatList,
  type SavedSeat,
  type SeatList,
  THIS_COMPUTER,
  writeSeatList,
} from './saved-seats.ts';
import { sshArguments } from './ssh-command.ts';
import { connectBySsh } from './ssh.ts';

/** Which seat the window shows, and how it is reached. */
export interface SeatsView {
  /** Absent for this computer's seat. */
  remote?: SavedSeat;
  saved: SavedSeat[];
  /** Absent while there is no connection. */
  connected?: { holder: Holder; version: string; inProcess: boolean };
  /** Absent also during the first attempt. */
  failure?: Reason & { retries: boolean };
}

export interface SeatEvent {
  event: ApiEvent;
  from: SeatConnection;
}

/** This computer's seat, which sells on whatever is shown, and the remote seat that is shown. */
export class Seats {
  readonly local: SeatConnection;
  readonly #homeDir: string;
  readonly #openLocal: (attachOnly: boolean) => Promise<Client>;
  readonly #changes = new Listeners();
  readonly #events = new Listeners<SeatEvent>();
  #list: SeatList;
  #remote: SeatConnection | undefined;

  /** `boxseat seller` has held this computer's home while the window ran. */
  sawSeller = false;

  readonly onChange = this.#changes.add;
  readonly onEvent = this.#events.add;

  constructor(homeDir: string, openLocal: (attachOnly: boolean) => Promise<Client>) {
    this.#homeDir = homeDir;
    this.#openLocal = openLocal;
    this.#list = readSeatList(homeDir);
    // A seat that was stopped stays stopped, and one that restarts must find its home free.
    this.local = this.#watched(() => openLocal(true));
    this.local.onChange(() => (this.sawSeller ||= this.local.client?.node.holder === 'seller'));
  }

  get shownId(): string {
    return this.#list.shown;
  }

  get shown(): SeatConnection {
    return this.#remote ?? this.local;
  }

  /** The shown seat's entry, if it is on another computer. */
  get remote(): SavedSeat | undefined {
    return this.#list.seats.find(({ id }) => id === this.#list.shown);
  }

  view(): SeatsView {
    const { client, reason, retries } = this.shown;
    return {
      remote: this.remote,
      saved: this.#list.seats,
      connected: client && { ...client.node, inProcess: client.inProcess },
      failure: reason && { ...reason, retries },
    };
  }

  async start(): Promise<void> {
    this.#connectRemote();
    await this.openHere();
  }

  /** Opens this computer's seat in this process, unless something else holds it. */
  openHere(): Promise<void> {
    return this.local.open(() => this.#openLocal(false));
  }

  show(id: string): void {
    if (id === this.shownId) return;
    if (id !== THIS_COMPUTER && !this.#list.seats.some((seat) => seat.id === id))
      throw new Problem('unknown_seat', 'That seat is no longer saved.');
    this.#update({ shown: id });
  }

  /** Saves it, in place of the one with this id if there is one, and shows it. */
  save({ id, name, host, home, program }: Omit<SavedSeat, 'id'> & { id?: string }): void {
    const seat = {
      // A new id also for an edit, since it may now be another seat.
      id: randomUUID(),
      name: name.trim() || host.trim(),
      host: host.trim(),
      home: home?.trim() || undefined,
      program: program?.trim() || undefined,
    };
    sshArguments(seat);
    const others = this.#list.seats.filter((other) => other.id !== id);
    if (others.some((other) => other.name === seat.name))
      throw new Problem('name_taken', `Another seat is already named “${seat.name}”.`);
    this.#update({ seats: [...others, seat], shown: seat.id });
  }

  forget(id: string): void {
    const seats = this.#list.seats.filter((seat) => seat.id !== id);
    this.#update({ seats, shown: id === this.shownId ? THIS_COMPUTER : this.shownId });
  }

  async close(): Promise<void> {
    await Promise.all([this.#remote?.close(), this.local.close()]);
  }

  #update(changes: Partial<SeatList>): void {
    const before = this.shownId;
    const list = { ...this.#list, ...changes };
    writeSeatList(this.#homeDir, list);
    this.#list = list;
    if (list.shown !== before) this.#connectRemote();
    this.#changes.emit();
  }

  #connectRemote(): void {
    void this.#remote?.close();
    const { remote } = this;
    this.#remote = remote && this.#watched((signal) => connectBySsh(remote, signal));
    void this.#remote?.open();
  }

  #watched(connect: (signal: AbortSignal) => Promise<Client>): SeatConnection {
    const connection = new SeatConnection(connect, systemClock);
    connection.onChange(() => this.#changes.emit());
    connection.onEvent((event) => {
      try {
        this.#events.emit({ event, from: connection });
      } catch (error) {
        // Whatever another computer sends must not end the process that holds this one's seat.
        if (connection === this.local) throw error;
      }
    });
    return connection;
  }
}
