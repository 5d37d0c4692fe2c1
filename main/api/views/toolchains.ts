/** What one manager or installer provides to jobs. */
export interface ToolchainListing {
  /** Its name in `toolchains.off`. For an added folder, that folder as it was written. */
  id: string;
  name: string;
  folder: string;
  on: boolean;
  source: 'found' | 'added' | 'image';
  tools: { name: string; version: string }[];
  /** Why an added folder is not used. */
  refusal?: string;
}
