import type { Cancel } from '../../platform/clock.ts';
import { onFileEdited } from '../../platform/file-edits.ts';
import type { Log } from '../../platform/log.ts';
import { explain } from '../../platform/problem.ts';
import { type ConfigPatch, loadConfig } from '../../home/config/load.ts';
import { Settings } from '../../home/config/settings.ts';
import type { Home } from '../../home/home.ts';
import { viewRunners } from '../../missions/runners.ts';
import { npubOf } from './earlier-seats.ts';

interface Parts {
  overrides?: ConfigPatch;
  isProtected: () => boolean;
  /** The open seat's, if there is one. */
  log: () => Log | undefined;
  onEdit: (file: 'config' | 'runners', hasNewSettings: boolean) => void;
}

/** Follows config.toml and runners.toml. The last good settings outlast a restart of the seat. */
export class LiveSettings {
  readonly #parts: Parts;
  #kept: { seat: string; settings: Settings } | undefined;
  #watch: { home: Home; cancels: Cancel[] } | undefined;
  #runnersWarning: string[] = [];
  #logged: string[] = [];
  /** The latest change came from an editor, with nobody there to see whether it works. */
  editedByHand = false;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  get current(): Settings | undefined {
    return this.#kept?.settings;
  }

  get warnings(): string[] {
    return [...(this.current?.warnings ?? []), ...this.#runnersWarning];
  }

  /** The settings for a seat that is about to open. Throws if there have never been good ones. */
  forOpening(home: Home): Settings {
    const seat = `${home.dir} ${npubOf(home)}`;
    if (this.#kept?.seat !== seat) {
      this.#kept = undefined;
      const settings = new Settings(home, this.#parts.overrides, this.#parts.isProtected);
      this.#kept = { seat, settings };
    }
    const { settings } = this.#kept;
    settings.reload();
    settings.applyAll();
    this.#readRunners(home);
    // The seat logs these itself as it starts.
    this.#logged = settings.warnings;
    return settings;
  }

  watch(home: Home): void {
    if (this.#watch?.home.dir === home.dir) return;
    this.stop();
    const cancels = [
      onFileEdited(home.configFile, () => this.#configEdited()),
      onFileEdited(home.runnersFile, () => {
        this.#readRunners(home);
        this.#report('runners', false);
      }),
    ];
    this.#watch = { home, cancels };
  }

  stop(): void {
    for (const cancel of this.#watch?.cancels ?? []) cancel();
    this.#watch = undefined;
  }

  #configEdited(): void {
    const log = this.#parts.log();
    const isNew = log && this.current?.reload();
    if (isNew) {
      this.editedByHand = true;
      const rest = this.current?.needsRestart
        ? ' The seat restarts for them once no job runs.'
        : '';
      log.info(`config.toml has new settings.${rest}`);
    }
    // With no seat open, the file may be what kept it from opening.
    this.#report('config', isNew ?? this.#isReadable());
  }

  #isReadable(): boolean {
    try {
      return !!this.#watch && !!loadConfig(this.#watch.home);
    } catch {
      return false;
    }
  }

  #readRunners(home: Home): void {
    const { problem } = viewRunners(home);
    this.#runnersWarning = problem
      ? [`${explain(problem)} The last good runners stay in force.`]
      : [];
  }

  #report(file: 'config' | 'runners', hasNewSettings: boolean): void {
    const { warnings } = this;
    for (const warning of warnings) {
      if (!this.#logged.includes(warning)) this.#parts.log()?.warn(warning);
    }
    this.#logged = warnings;
    this.#parts.onEdit(file, hasNewSettings);
  }
}
