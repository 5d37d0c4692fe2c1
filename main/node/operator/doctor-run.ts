import { reasonOf } from '../../platform/problem.ts';
import type { DoctorReport, DoctorView } from '../../api/views/doctor.ts';
import type { DoctorOptions } from '../doctor/report.ts';

/** The latest examination. It lives here, so that it outlasts the window that asked for it. */
export class DoctorRun {
  view: DoctorView = { running: false, planned: [], results: [] };
  report: DoctorReport | undefined;
  readonly #changed: () => void;

  constructor(changed: () => void) {
    this.#changed = changed;
  }

  /** Asking again while it runs changes nothing. */
  async start(examine: (options: DoctorOptions) => Promise<DoctorReport>): Promise<void> {
    if (this.view.running) return;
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
  }

  #show(changes: Partial<DoctorView>): void {
    this.view = { ...this.view, ...changes };
    this.#changed();
  }
}
