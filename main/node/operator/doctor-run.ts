import { reasonOf } from '../../platform/problem.ts';
import type { DoctorReport, DoctorView } from '../../api/views/doctor.ts';
import type { DoctorOptions } from '../doctor/report.ts';

type Examine = (options: DoctorOptions) => Promise<DoctorReport>;

/** The latest examination. It lives here, so that it outlasts the window that asked for it. */
export class DoctorRun {
  view: DoctorView = { running: false, planned: [], results: [] };
  report: DoctorReport | undefined;
  readonly #changed: () => void;
  #run: { canary: boolean; report: Promise<DoctorReport | undefined> } | undefined;

  constructor(changed: () => void) {
    this.#changed = changed;
  }

  /** Whoever asks while it runs gets that run's report, unless they want the canary and it has none. */
  async start(canary: boolean, examine: Examine): Promise<DoctorReport | undefined> {
    while (this.#run && canary && !this.#run.canary) await this.#run.report;
    this.#run ??= {
      canary,
      report: this.#examine(examine).finally(() => (this.#run = undefined)),
    };
    return this.#run.report;
  }

  async #examine(examine: Examine): Promise<DoctorReport | undefined> {
    this.report = undefined;
    this.view = { running: true, planned: [], results: [] };
    this.#changed();
    try {
      this.report = await examine({
        onPlan: (planned) => this.#show({ planned }),
        onResult: (result) => this.#show({ results: [...this.view.results, result] }),
      });
      const { checks } = this.report;
      this.#show({ results: checks, planned: checks.map(({ id }) => id) });
    } catch (error) {
      this.#show({ failure: reasonOf(error), planned: [] });
    }
    this.#show({ running: false, finishedAt: Date.now() });
    return this.report;
  }

  outdate(): void {
    if (this.report && !this.view.outdated) this.#show({ outdated: true });
  }

  #show(changes: Partial<DoctorView>): void {
    this.view = { ...this.view, ...changes };
    this.#changed();
  }
}
