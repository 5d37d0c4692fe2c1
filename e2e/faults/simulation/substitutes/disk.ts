import { statfsSync } from 'node:fs';

/** The real one answers in real time, during which any amount of simulated time may pass. */
export const statfs = async (path) => statfsSync(path);
