import { nothing, takes } from '../request.ts';
import type { ToolchainListing } from '../views/toolchains.ts';

export const toolchainRequests = {
  toolchains: takes(nothing).gives<ToolchainListing[]>(),
  /** Asks the login shell again, and advertises what then works. */
  findToolchains: takes(nothing).gives(),
};
