// What a job will cost, learnt from what earlier ones did. Costs are skewed and their causes
// multiply, so this is a ridge regression on the logarithm of the cost.
import type { JobKind } from '../../api/views/profit.ts';
import type { Job } from '../../protocol/job.ts';
import { sum } from './money.ts';

/** What is known of a job before it is claimed. */
export interface JobTraits {
  kind: JobKind;
  /** The task's text and its attached files. */
  taskBytes: number;
  repository?: string;
  buyer: string;
  priceSats: number;
}

export interface Worker {
  agentId: string;
  model?: string;
}

export interface CostSample extends JobTraits, Worker {
  costUsd: number;
  /** It was stopped at its cap, so finishing would have cost more. */
  capped: boolean;
}

/** A log-normal distribution of dollars. */
export interface CostSpread {
  logMedian: number;
  logDeviation: number;
  /** How many jobs it rests on. */
  jobs: number;
}

export type CostModel = (job: JobTraits, worker: Worker) => CostSpread | undefined;

/** Before any history: four jobs in five cost between a sixth of the mean and twice it. */
const FIRST_DEVIATION = 1;
const FIRST_DEVIATION_WEIGHT = 4;
/** About what a job that passes a cap near the usual cost goes on to spend, as a multiple of it. */
const CAPPED_FACTOR = 2;
const SWEEPS = 12;

type Feature = [name: string, value: number, likelySize: number];

export function traitsOf({ brief, buyer, amount, isContribution, acceptsInline }: Job): JobTraits {
  const plain = acceptsInline ? 'answer' : 'new';
  return {
    kind: isContribution ? 'change' : plain,
    taskBytes: Buffer.byteLength(brief.task) + sum(brief.inputs, ({ sizeBytes }) => sizeBytes),
    repository: brief.contribution?.cloneUrl,
    buyer,
    priceSats: amount,
  };
}

/** For a job of which only the mean cost is known. */
export function spreadAround(meanUsd: number): CostSpread {
  const logMedian = Math.log(meanUsd) - FIRST_DEVIATION ** 2 / 2;
  return { logMedian, logDeviation: FIRST_DEVIATION, jobs: 0 };
}

const logSize = (job: JobTraits) => Math.log(job.taskBytes + 20);
const logPrice = (job: JobTraits) => Math.log(job.priceSats + 20);

/** `usualUsd` is the operator's figure for an agent's mean cost. History soon outweighs it. */
export function fitCostModel(
  history: CostSample[],
  usualUsd: (agentId: string) => number | undefined,
): CostModel {
  const samples = history.filter(({ costUsd }) => costUsd > 0);
  const logCost = ({ costUsd, capped }: CostSample) =>
    Math.log(costUsd * (capped ? CAPPED_FACTOR : 1));
  const mean = (valueOf: (sample: CostSample) => number) => sum(samples, valueOf) / samples.length;
  const [usualSize, usualPrice, usualLogCost] = [mean(logSize), mean(logPrice), mean(logCost)];

  function startOf(agentId: string): number {
    const usual = usualUsd(agentId);
    return usual === undefined ? usualLogCost : spreadAround(usual).logMedian;
  }

  const featuresOf = (job: JobTraits, { agentId, model = '' }: Worker): Feature[] => [
    ['every job', 1, 1.5],
    [`agent ${agentId}`, 1, 0.5],
    [`model ${model}`, 1, 0.5],
    [`kind ${job.kind}`, 1, 0.5],
    [`repository ${job.repository}`, job.repository ? 1 : 0, 0.5],
    [`buyer ${job.buyer}`, 1, 0.3],
    ['size', logSize(job) - usualSize || 0, 0.3],
    ['price', logPrice(job) - usualPrice || 0, 0.3],
  ];

  const { weights, deviation } = regress(
    samples.map((sample) => ({
      features: featuresOf(sample, sample),
      rest: logCost(sample) - startOf(sample.agentId),
    })),
  );

  return (job, worker) => {
    const start = startOf(worker.agentId);
    if (Number.isNaN(start)) return undefined;
    const shift = sum(featuresOf(job, worker), ([name, value]) => value * (weights.get(name) ?? 0));
    return { logMedian: start + shift, logDeviation: deviation, jobs: samples.length };
  };
}

interface Row {
  features: Feature[];
  /** What the weights so far leave unexplained. */
  rest: number;
}

/** Coordinate descent. A weight that few rows speak for stays near zero. */
function regress(rows: Row[]) {
  const columns = new Map<string, { penalty: number; cells: { row: Row; value: number }[] }>();
  for (const row of rows) {
    for (const [name, value, likelySize] of row.features) {
      const column = columns.get(name) ?? {
        penalty: (FIRST_DEVIATION / likelySize) ** 2,
        cells: [],
      };
      column.cells.push({ row, value });
      columns.set(name, column);
    }
  }
  const weights = new Map<string, number>();
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (const [name, { penalty, cells }] of columns) {
      const weight = weights.get(name) ?? 0;
      let [pull, mass] = [-penalty * weight, penalty];
      for (const { row, value } of cells) {
        pull += row.rest * value;
        mass += value * value;
      }
      const step = pull / mass;
      for (const { row, value } of cells) row.rest -= step * value;
      weights.set(name, weight + step);
    }
  }
  // The penalties are counted too: the rows alone would flatter a model that was fitted to them.
  const squares =
    sum(rows, ({ rest }) => rest ** 2) +
    sum([...columns], ([name, { penalty }]) => penalty * (weights.get(name) ?? 0) ** 2);
  const variance =
    (squares + FIRST_DEVIATION_WEIGHT * FIRST_DEVIATION ** 2) /
    (rows.length + FIRST_DEVIATION_WEIGHT);
  return { weights, deviation: Math.sqrt(variance) };
}
